export const EXIT_CODES = { failure: 1, usage: 2, alreadyRunning: 3, notFound: 127 } as const;

/** A failure that the user can mend. Its message names the cause and the fix, and is shown with no stack trace. */
export class UserError extends Error {
  override readonly name: string = 'UserError';
  readonly exitCode: number;

  constructor(message: string, options: { exitCode?: number; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.exitCode = options.exitCode ?? EXIT_CODES.failure;
  }
}

/** A mistake on the command line. */
export function misuse(message: string): UserError {
  return new UserError(message, { exitCode: EXIT_CODES.usage });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or SQLite error, such as `ENOENT`, or '' where there is none. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : '';
}
