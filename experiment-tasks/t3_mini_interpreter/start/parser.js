import { tokenize } from './lexer.js';

/** Gives an array of forms. A form is a literal token, a name token, or `{ type: 'list', items }`. */
export function parse(source) {
  const open = [[]];
  for (const token of tokenize(source)) {
    if (token.type === '(') open.push([]);
    else if (token.type !== ')') open.at(-1).push(token);
    else if (open.length === 1) throw new SyntaxError('Unexpected )');
    else {
      const items = open.pop();
      open.at(-1).push({ type: 'list', items });
    }
  }
  if (open.length > 1) throw new SyntaxError('Missing )');
  return open[0];
}
