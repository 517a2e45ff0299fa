import type { z } from 'zod';

export const API_PREFIX = '/api/v1/';

/** One operation of the control API: `POST /api/v1/NAME`, with JSON in and JSON out. */
export interface Route<In extends z.ZodType = z.ZodType, Out extends z.ZodType = z.ZodType> {
  name: string;
  input: In;
  output: Out;
}

export type InputOf<R extends Route> = z.input<R['input']>;
export type OutputOf<R extends Route> = z.output<R['output']>;

export function route<In extends z.ZodType, Out extends z.ZodType>(
  name: string,
  input: In,
  output: Out,
): Route<In, Out> {
  return { name, input, output };
}

/** A refusal whose message is fit to show. `status` is the HTTP status, or 0 where the service gave no answer. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = 'ApiError';
    this.status = status;
  }
}
