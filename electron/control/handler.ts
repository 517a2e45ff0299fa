import type { z } from 'zod';
import type { Route } from '../../shared/api/route.ts';
import { ApiError } from '../../shared/api/route.ts';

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

export function checkInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const checked = schema.safeParse(input);
  if (checked.success) return checked.data;
  const faults = checked.error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.map(String).join('.')}: ${message}` : message));
  throw new ApiError(400, faults.join('; '));
}
