import { isDigit } from './characters.js';
import { patternFor } from './glob.js';
import { lengthsOf } from './lengths.js';
import { link, run } from './machine.js';
import { Parser } from './parse.js';

function expand(template, { captures, named }) {
  let result = '';
  for (let at = 0; at < template.length; at++) {
    const code = template[at] === '$' ? template[at + 1] : undefined;
    if (code === '<') {
      const end = template.indexOf('>', at);
      if (end >= 0) {
        result += named[template.slice(at + 2, end)] ?? '';
        at = end;
        continue;
      }
    }
    const group = code === '&' ? 0 : Number(code);
    const isGroup = (code === '&' || (isDigit(code) && group > 0)) && group < captures.length;
    result += isGroup ? (captures[group] ?? '') : template[at];
    if (isGroup || code === '$') at++;
  }
  return result;
}

export function compile(pattern, flags = '') {
  for (const flag of flags) if (!'ims'.includes(flag)) throw new SyntaxError(`Unknown flag ${flag}`);
  const parser = new Parser(pattern, flags);
  const body = parser.parse();
  const step = link({ type: 'capture', group: 0, body }, { type: 'accept' });

  function exec(text, from = 0) {
    // With no back-reference, a place that failed once fails again.
    const search = { text, flags, seen: parser.highestReference === 0 ? new Map() : undefined };
    const unset = Array.from({ length: parser.groupCount + 1 });
    for (let index = from; index <= text.length; index++) {
      const captures = run({ step, at: index, captures: unset, opened: {}, stalled: false }, search)?.captures;
      if (!captures) continue;
      return {
        index,
        captures,
        named: Object.fromEntries(Array.from(parser.names, ([name, group]) => [name, captures[group]])),
      };
    }
    return null;
  }

  function allMatches(text) {
    const matches = [];
    for (let match = exec(text); match; match = exec(text, match.index + (match.captures[0].length || 1)))
      matches.push(match);
    return matches;
  }

  function between(text, matches) {
    const starts = [0, ...matches.map(({ index, captures }) => index + captures[0].length)];
    return starts.map((start, at) => text.slice(start, matches[at]?.index));
  }

  return {
    exec,
    lengths: () => lengthsOf(body),
    test: (text) => exec(text) !== null,
    findAll: (text) => allMatches(text).map(({ captures }) => captures[0]),
    split(text) {
      const separators = allMatches(text).filter(({ captures }) => captures[0] !== '');
      return between(text, separators);
    },
    replaceAll(text, replacement) {
      const matches = allMatches(text);
      const inserts = matches.map(
        typeof replacement === 'function' ? (match) => replacement(match) : (match) => expand(replacement, match),
      );
      return between(text, matches)
        .map((piece, at) => piece + (inserts[at] ?? ''))
        .join('');
    },
  };
}

export function fromGlob(glob) {
  return compile(patternFor(glob), 's');
}
