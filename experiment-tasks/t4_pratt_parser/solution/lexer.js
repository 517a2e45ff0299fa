export class ParseError extends Error {
  constructor(message, source, offset) {
    const lines = source.slice(0, offset).split('\n');
    super(message);
    this.line = lines.length;
    this.column = lines.at(-1).length + 1;
  }
}

const RULES = [
  ['space', /\s+|#.*/y],
  ['literal', /\d+(\.\d+)?(e[+-]?\d+)?|"([^"\\]|\\[n"\\])*"|(true|false|null)\b/y],
  ['symbol', /(let|in)\b|\*\*|=>|[=!<>]=|&&|\|\||[-+*/%<>!?:=.,()[\]]/y],
  ['name', /[A-Za-z_]\w*/y],
];

function tokenAt(source, offset) {
  for (const [kind, pattern] of RULES) {
    pattern.lastIndex = offset;
    const text = pattern.exec(source)?.[0];
    if (text) return { type: kind === 'symbol' ? text : kind, text, offset };
  }
  return { type: 'unknown', text: source[offset], offset };
}

export function tokenize(source) {
  const tokens = [];
  for (let offset = 0; offset < source.length; ) {
    const token = tokenAt(source, offset);
    if (token.type !== 'space') tokens.push(token);
    offset += token.text.length;
  }
  return [...tokens, { type: 'end', text: 'the end', offset: source.length }];
}
