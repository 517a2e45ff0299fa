export function compile() {
  throw new Error('Not implemented');
}
