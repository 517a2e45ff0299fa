import { useState } from 'react';
import { asError } from './use-query.ts';

export interface Action<Args extends unknown[], Result> {
  run: (...args: Args) => void;
  pending: boolean;
  result: Result | undefined;
  error: Error | undefined;
  reset: () => void;
}

/** For a step whose progress, result or failure is shown in place. */
export function useAction<Args extends unknown[], Result>(
  perform: (...args: Args) => Promise<Result>,
): Action<Args, Result> {
  const [state, setState] = useState<{ pending: boolean; result?: Result; error?: Error }>({ pending: false });
  const run = (...args: Args): void => {
    setState({ pending: true });
    perform(...args).then(
      (result) => setState({ pending: false, result }),
      (thrown: unknown) => setState({ pending: false, error: asError(thrown) }),
    );
  };
  const { pending, result, error } = state;
  return { run, pending, result, error, reset: () => setState({ pending: false }) };
}
