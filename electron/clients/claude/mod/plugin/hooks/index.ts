// Runs inside Claude Code. It decides nothing: it tells the service what happened, and applies the answer.
// The client reads this source to learn what the mod uses, so `$` and `on` are only ever called or passed on by name.
// It allows one hook for an event, so a second file that needs the same event gives a matcher, which may be `{}`.
import { applyCaps } from './caps.ts';
import { countCalls } from './calls.ts';
import { reportChangedFiles } from './changed-files.ts';
import { makeCheckpoints } from './checkpoints.ts';
import { compressResults } from './compression.ts';
import type { On } from './host.ts';
import { inheritFiles } from './inherited-files.ts';
import { learnStanding } from './standing.ts';
import { keepStatus } from './status.ts';

/** The hooks that are registered first are the outermost. */
export function register(on: On): void {
  learnStanding(on);
  keepStatus(on);
  compressResults(on);
  makeCheckpoints(on);
  reportChangedFiles(on);
  inheritFiles(on);
  applyCaps(on);
  countCalls(on);
}
