const between = (low, high) => (character) => character >= low && character <= high;
const not = (accepts) => (character) => !accepts(character);

export const isDigit = between('0', '9');

export function isWord(character) {
  if (character === undefined) return false;
  return isDigit(character) || between('a', 'z')(character) || between('A', 'Z')(character) || character === '_';
}

const isSpace = (character) => ' \t\n\r\f\v'.includes(character);

export const SHORTHANDS = { d: isDigit, D: not(isDigit), w: isWord, W: not(isWord), s: isSpace, S: not(isSpace) };
export const CONTROLS = { n: '\n', r: '\r', t: '\t' };

export function range(low, high) {
  if (low > high) throw new SyntaxError(`Reversed range ${low}-${high}`);
  return between(low, high);
}
