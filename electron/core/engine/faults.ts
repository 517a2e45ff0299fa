// A fault inside Plateau costs savings, never the turn.
import { hold } from '../strategy/decide.ts';
import type { Work } from '../work.ts';
import type { EngineOptions } from './ports.ts';
import type { Caller } from './request.ts';

export const FAULT = hold('internal-error', 'Something failed inside Plateau, so nothing new was changed.');

/** Runs work whose failure is reported and gives undefined. */
export interface Guard {
  run<T>(work: () => T): T | undefined;
  runWork<T>(work: Work<T>): Work<T | undefined>;
}

export function guardFor({ at, sessionId }: Caller, options: Pick<EngineOptions, 'report'>): Guard {
  function report(error: unknown): undefined {
    const message = describeFault(error);
    try {
      if (message) options.report({ at, sessionId, kind: 'internal-error', message });
    } catch {
      // There is nowhere left to tell, and the turn still has to go through.
    }
  }
  return {
    run(work) {
      try {
        return work();
      } catch (error) {
        return report(error);
      }
    },
    *runWork(work) {
      try {
        return yield* work;
      } catch (error) {
        return report(error);
      }
    },
  };
}

/** An error's own message may quote the request, so only its type and place are kept. */
function describeFault(error: unknown): string | undefined {
  const { name = 'Error', stack = '' } = error instanceof Error ? error : {};
  // The store tells the user of its own trouble, once.
  if (name === 'StorageError') return undefined;
  const place = /^\s+at .*?([\w.-]+:\d+):\d+\)?$/m.exec(stack)?.[1] ?? 'an unknown place';
  const code = error instanceof Error && 'code' in error ? ` (${String(error.code)})` : '';
  return `${name}${code} at ${place}. The call went through, but may have saved less.`;
}
