import { isWord } from './characters.js';

const WILDCARDS = [
  ['**/', '(?:[^/]*/)*'],
  ['**', '.*'],
  ['*', '[^/]*'],
  ['?', '[^/]'],
];

const literal = (character) => (isWord(character) ? character : `\\${character}`);

function classAt(glob, at) {
  const end = glob.indexOf(']', at);
  if (end < 0) throw new SyntaxError('Missing ]');
  const negated = glob[at + 1] === '!';
  const members = Array.from(glob.slice(at + (negated ? 2 : 1), end), (character) =>
    character === '-' ? character : literal(character),
  ).join('');
  return [glob.slice(at, end + 1), negated ? `(?!/)[^${members}]` : `[${members}]`];
}

/** The glob's next piece, and the pattern for it. */
function pieceAt(glob, at, isInBraces) {
  const character = glob[at];
  const wildcard = WILDCARDS.find(([text]) => glob.startsWith(text, at));
  if (wildcard) return wildcard;
  if (character === '[') return classAt(glob, at);
  if (character === '\\') return [glob.slice(at, at + 2), literal(glob[at + 1] ?? character)];
  if (character === '{') return [character, '(?:'];
  if (isInBraces && character === ',') return [character, '|'];
  return [character, isInBraces && character === '}' ? ')' : literal(character)];
}

export function patternFor(glob) {
  let pattern = '';
  let depth = 0;
  for (let at = 0; at < glob.length; ) {
    const [text, piece] = pieceAt(glob, at, depth > 0);
    if (piece === '(?:') depth++;
    if (piece === ')') depth--;
    pattern += piece;
    at += text.length;
  }
  return `^${pattern}$`;
}
