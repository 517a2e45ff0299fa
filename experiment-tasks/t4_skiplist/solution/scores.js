const WORDS = new Map([
  ['-inf', -Infinity],
  ['+inf', Infinity],
]);

export function parseBound(bound) {
  const text = String(bound);
  const excluded = text.startsWith('(');
  const digits = excluded ? text.slice(1) : text;
  const score = WORDS.get(digits) ?? Number(digits);
  if (digits.trim() === '' || Number.isNaN(score)) throw new RangeError(`Bad bound: ${text}`);
  return { score, excluded };
}

export const orZero = (score) => (Number.isNaN(score) ? 0 : score);

export const AGGREGATES = new Map([
  ['sum', (a, b) => orZero(a + b)],
  ['min', Math.min],
  ['max', Math.max],
]);

export function allows(when, score, current) {
  if (when === 'greater') return score > current;
  if (when === 'less') return score < current;
  return score !== current;
}

export function byScore([memberA, scoreA], [memberB, scoreB]) {
  if (scoreA !== scoreB) return scoreA < scoreB ? -1 : 1;
  if (memberA === memberB) return 0;
  return memberA < memberB ? -1 : 1;
}
