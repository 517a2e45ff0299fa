export { EvaluationError, evaluate } from './evaluate.js';
export { ParseError } from './lexer.js';
export { parse } from './parser.js';
export { format, show } from './print.js';
export { freeNames, simplify, substitute } from './rewrite.js';
