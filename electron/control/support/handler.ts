import type { z } from 'zod';
import type { Route } from '../../../shared/api/route.ts';
import { ApiError } from '../../../shared/api/route.ts';

export interface Handler {
  name: string;
  /** Checks the input, then answers. */
  run(input: unknown): Promise<unknown>;
}

/** An answer refuses by throwing an `ApiError`, whose status and message reach the caller. */
export function handle<In extends z.ZodType, Out extends z.ZodType>(
  route: Route<In, Out>,
  answer: (input: z.output<In>) => z.input<Out> | Promise<z.input<Out>>,
): Handler {
  return { name: route.name, run: async (input) => answer(checkInput(route.input, input)) };
}

const UNITS: Record<string, string> = { string: ' characters', array: ' entries' };

/** For the limits that a form can meet. The validator's own words are for programmers. */
function plainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'too_big' && issue.code !== 'too_small') return undefined;
  const [word, limit] = issue.code === 'too_big' ? ['most', issue.maximum] : ['least', issue.minimum];
  const unit = UNITS[issue.origin] ?? '';
  return unit && limit === 1 && word === 'least'
    ? 'This cannot be empty'
    : `Give at ${word} ${limit.toLocaleString('en-US')}${unit}`;
}

export function checkInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const checked = schema.safeParse(input, { error: plainWords });
  if (checked.success) return checked.data;
  const faults = checked.error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.map(String).join('.')}: ${message}` : message));
  throw new ApiError(400, faults.join('; '));
}
