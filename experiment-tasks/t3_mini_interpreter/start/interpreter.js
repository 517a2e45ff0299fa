export function run() {
  throw new Error('Not implemented');
}
