// Tells when the agent has fetched again something that a checkpoint left out, and keeps that in view from then on.
import { posix } from 'node:path';
import type { ToolCall, History } from '../history/history.ts';
import { resultOf, QUOTED_CHARACTERS } from '../history/result.ts';
import { within } from './file-state.ts';
import type { Head } from './head.ts';
import { isStub } from './put-back.ts';
import { viewOf } from './files.ts';
import type { World } from './world.ts';
import { isRepeatable, questionOf } from '../history/action.ts';

export interface Refetch {
  call: ToolCall;
  /** The path or the question under which the world knows it. */
  key: string;
}

export interface Pin {
  key: string;
  since: number;
  /** It lapses after this many rounds without use. */
  patience: number;
}

const FIRST_PATIENCE_ROUNDS = 20;
const TELLING = { lines: 5, characters: 20 };

export function namesLeftOutFile(call: ToolCall, head: Head | undefined): boolean {
  const { action } = resultOf(call);
  const names = (): string[] => Object.keys(head?.leftOut ?? {}).map((path) => posix.basename(path));
  if (action.kind === 'read') return names().includes(posix.basename(action.path));
  return action.kind === 'command' && action.printsFiles && names().some((name) => action.command.includes(name));
}

/** The world may have to be made, so it is asked for only where a call names a file with lines left out. */
export function refetchesIn(
  history: History,
  head: Head | undefined,
  world: () => World,
  savedFolder: string,
): Refetch[] {
  const round = history.rounds.at(-1);
  return (round?.calls ?? []).flatMap((call): Refetch[] => {
    const { action, output, failed } = resultOf(call);
    if (failed || !isRepeatable(action)) return [];
    if (action.kind === 'read' && !action.path.startsWith(savedFolder) && !namesLeftOutFile(call, head)) return [];
    const key = action.kind === 'read' ? world().files.pathOf(action.path) : questionOf(call);
    if (key.includes(savedFolder) || (action.kind === 'read' && action.path.startsWith(savedFolder)))
      return [{ call, key }];
    if (!head) return [];
    const repeatedIn = (from: number, to: number | undefined): boolean =>
      history.rounds.slice(from, to).some(({ calls }) => calls.some((earlier) => resultOf(earlier).output === output));
    if (
      action.kind === 'command' &&
      action.printsFiles &&
      !action.searchesOnly &&
      printsLeftOutLines(action.command, output, head, world)
    ) {
      return repeatedIn(head.rounds, -1) ? [] : [{ call, key }];
    }
    if (action.kind !== 'read') {
      const isCheck = action.kind === 'command' && action.effect === 'check';
      return !isCheck && output.length > QUOTED_CHARACTERS && repeatedIn(0, head.rounds) && !repeatedIn(head.rounds, -1)
        ? [{ call, key }]
        : [];
    }
    const leftOut = Object.hasOwn(head.leftOut, key) ? head.leftOut[key] : undefined;
    if (!leftOut) return [];
    if (isStub(call)) return [{ call, key }];
    const view = viewOf(action, output, false, call.dialect.listing);
    const overlaps = view && leftOut.some(([from, to]) => from < view.first + view.lines.length && to > view.first);
    return overlaps && !repeatedIn(head.rounds, -1) ? [{ call, key }] : [];
  });
}

/** A few telling lines are enough to show that `cat` or `sed` did the work of a read. */
function printsLeftOutLines(command: string, output: string, head: Head, world: () => World): boolean {
  const printed = new Set(output.split('\n').filter((line) => line.length >= TELLING.characters));
  return Object.entries(head.leftOut).some(([path, ranges]) => {
    if (!command.includes(posix.basename(path))) return false;
    const runs = world().files.states.get(path)?.runs ?? [];
    const lines = ranges
      .flatMap(([from, to]) => runs.flatMap((run) => within(run, from, to)))
      .flatMap((run) => run.lines);
    return lines.filter(({ text }) => printed.has(text)).length >= TELLING.lines;
  });
}

/** Something that is fetched yet again after its pin lapsed is given twice as long. */
export function withPins(pins: readonly Pin[], refetches: readonly Refetch[], round: number): Pin[] {
  const byKey = new Map(pins.map((pin) => [pin.key, pin]));
  for (const { call, key } of refetches) {
    const before = byKey.get(key);
    // A stub shows no lines of its own, so all that is known of the file is pinned.
    const since = isStub(call) ? 0 : Math.min(round, before?.since ?? round);
    byKey.set(key, { key, since, patience: before ? before.patience * 2 : FIRST_PATIENCE_ROUNDS });
  }
  return [...byKey.values()];
}

/** `lapse` is false where cuts come so often that a lapsed pin would soon mean another fetch. */
export function pinsInForce(
  pins: readonly Pin[],
  pinnedFiles: readonly string[],
  world: World,
  lapse: boolean,
): Map<string, number> {
  const live = pins.filter(({ key, patience }) => {
    const used = world.files.states.get(key)?.touched ?? world.outputs.get(key)?.round;
    return used !== undefined && (!lapse || world.rounds - used <= patience);
  });
  return new Map([
    ...live.map(({ key, since }) => [key, since] as const),
    ...pinnedFiles.map((path) => [world.files.pathOf(path), 0] as const),
  ]);
}
