export function diffLines() {
  throw new Error('Not implemented');
}

export function unified() {
  throw new Error('Not implemented');
}

export function applyPatch() {
  throw new Error('Not implemented');
}

export function invertPatch() {
  throw new Error('Not implemented');
}
