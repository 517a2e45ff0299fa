export class ParseError extends Error {}

export class EvaluationError extends Error {}

export function parse() {
  throw new Error('Not implemented');
}
