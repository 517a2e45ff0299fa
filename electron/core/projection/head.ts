// A head stands in for the rounds between a conversation's opening and its last action.
import { anchorAt, digestOf, type Entry, type History, openingOf, type Round } from '../history/history.ts';
import { blockTokens } from '../history/tokens.ts';
import type { Block } from '../history/wire.ts';
import { type Budget, type Selection, selectWorld } from './eviction.ts';
import { afterWrite, type FileState } from './file-state.ts';
import { type FoldRules, type HeadMessage, type Piece, staysVerbatim } from './fold.ts';
import { type Name, namesOf } from './names.ts';
import type { Moment } from './need.ts';
import { outcomeOf, type SavedFile } from '../history/outcome.ts';
import type { Work } from '../work.ts';
import { fileSource, outputSource, type Source } from './sources.ts';
import { foldRounds } from './stable-head.ts';
import { viewWorld, type WorldView } from './world-view.ts';
import type { World } from './world.ts';
import type { Reader } from '../history/dialect.ts';
import { questionOf } from '../history/action.ts';
import { promptOf } from '../history/prompts.ts';

/** Stored with its checkpoint: a change to this shape needs a reader for the old one. */
export interface Head {
  /** The anchor of the last block that it stands for, and the number of rounds up to there. */
  boundary: string;
  rounds: number;
  rulesKey: string;
  stable: HeadMessage[];
  /** The same for two heads whose stable parts are. */
  stableKey: string;
  stableTokens: number;
  world: HeadMessage[];
  worldTokens: number;
  /** The ranges of known lines that it does not show, by path. */
  leftOut: Record<string, [from: number, to: number][]>;
}

/** What decides which sources compete for the world. */
export interface SceneRequest {
  history: History;
  /** Advanced to the first round that stays verbatim. */
  world: World;
  rules: FoldRules;
  reader: Reader;
  /** The round since which each file, or each call's output, is pinned. */
  pins: ReadonlyMap<string, number>;
  /** Says whether the disk no longer matches. Absent unless the user allows the look. */
  changedOnDisk?: (path: string, state: FileState) => boolean;
  refreshFile?: (path: string) => string | undefined;
}

export interface HeadRequest extends SceneRequest {
  /** A head whose stable part the new one continues. */
  base: Head | undefined;
  budget: Budget;
}

export interface HeadPlan {
  head: Head;
  saved: SavedFile[];
  sources: readonly Source[];
  selection: Selection;
  view: WorldView;
}

/** What has not been used for this many rounds no longer competes, which bounds the work. */
const FORGOTTEN_AFTER_ROUNDS = 120;
/** The names that the agent wrote in this many rounds are what it is working on. */
const HOT_ROUNDS = 12;

export function entryAt(position: number, history: History): Entry {
  const entry = history.entries[position];
  if (!entry) throw new Error('a checkpoint names a block that the history does not hold');
  return entry;
}

export function blockOf(piece: Piece, history: History): Block {
  return typeof piece === 'number' ? entryAt(piece, history).block : piece;
}

function tokensOfMessages(messages: readonly HeadMessage[], history: History): number {
  const pieces = messages.flatMap((message) => message.pieces);
  return pieces.reduce<number>(
    (sum, piece) => sum + (typeof piece === 'number' ? (history.entries[piece]?.tokens ?? 0) : blockTokens(piece)),
    0,
  );
}

export function* planHead(request: HeadRequest): Work<HeadPlan> {
  const { history, world, base, rules, reader } = request;
  const added = foldRounds(history.rounds.slice(base?.rounds ?? 0, world.rounds), rules, reader);
  const stable = [...(base?.stable ?? []), ...added.messages];
  const { sources, visible, moment } = yield* sceneOf(request, stable);
  const selection = yield* selectWorld(sources, visible, moment, request.budget);
  const view = viewWorld(world, selection.shown, rules, reader);
  const boundary = anchorAt(history, history.rounds[world.rounds]?.start);
  const head: Head = {
    boundary,
    rounds: world.rounds,
    rulesKey: rules.key,
    stable,
    stableKey: digestOf(`${base?.stableKey}${boundary}${rules.key}`),
    stableTokens: (base?.stableTokens ?? 0) + tokensOfMessages(added.messages, history),
    world: view.messages,
    worldTokens: tokensOfMessages(view.messages, history),
    leftOut: leftOutOf(world, selection),
  };
  return { head, saved: [...added.saved, ...view.saved], sources, selection, view };
}

/** What could be shown, what is in view without it, and the moment at which the choice is made. */
export function* sceneOf(
  request: SceneRequest,
  stable: readonly HeadMessage[],
): Work<{ sources: Source[]; visible: Set<Name>; moment: Moment }> {
  const { history, world } = request;
  const lastAction = history.rounds.slice(world.rounds);
  const hot = new Set(
    history.rounds.slice(-HOT_ROUNDS).flatMap((round) => round.reply.flatMap(({ block }) => namesOf(block))),
  );
  const visible = new Set<Name>();
  const verbatim = [...openingOf(history), ...history.turns.slice(lastAction[0]?.from)].flatMap((turn) => turn.entries);
  const blocks = [
    ...verbatim.map(({ block }) => block),
    ...stable.flatMap(({ pieces }) => pieces.map((piece) => blockOf(piece, history))),
  ];
  for (const block of blocks) {
    for (const name of namesOf(block)) visible.add(name);
    yield;
  }
  const newPrompt = promptOf(lastAction.at(-1)?.answers ?? [], history.dialect) !== undefined;
  const moment = { round: history.rounds.length, newPrompt, names: world.names, hot };
  return { sources: yield* sourcesOf(request, lastAction), visible, moment };
}

function* sourcesOf(request: SceneRequest, lastAction: readonly Round[]): Work<Source[]> {
  const { world, pins, reader, rules } = request;
  const inUse = new Map<string, number>();
  const superseded = new Set<string>();
  for (const { calls, index } of lastAction) {
    for (const call of calls) {
      const { action, failed, output } = outcomeOf(call);
      if (!('path' in action)) superseded.add(questionOf(call));
      else {
        const path = world.pathOf(action.path);
        inUse.set(path, index);
        const readWhole =
          action.kind === 'read' &&
          !action.offset &&
          !action.limit &&
          (!action.numbered || call.dialect.listing.parse(output.split('\n', 1).join())?.first === 1);
        if (!failed && (readWhole || action.kind === 'write')) superseded.add(path);
      }
    }
  }
  const competes = (key: string, touched: number): boolean =>
    !superseded.has(key) && (pins.has(key) || world.rounds - touched <= FORGOTTEN_AFTER_ROUNDS);

  const sources: Source[] = [];
  for (const [path, known] of world.files) {
    const touched = inUse.get(path) ?? known.touched;
    if (known.runs.length === 0 || !competes(path, touched)) continue;
    // The disk already has the last action's edits, which the world must not have yet.
    const state = inUse.has(path) ? known : checkedAgainstDisk(path, known, request);
    sources.push(fileSource(path, { ...state, touched }, reader.numbered, pins.get(path)));
    yield;
  }
  for (const [key, output] of world.outputs) {
    if (competes(key, output.round) && !(output.call && staysVerbatim(output.call, rules)))
      sources.push(outputSource(output, pins.get(key)));
    yield;
  }
  return sources;
}

function checkedAgainstDisk(path: string, state: FileState, { refreshFile, changedOnDisk }: SceneRequest): FileState {
  const current = refreshFile?.(path);
  if (current !== undefined) return { ...afterWrite(state, current, state.touched), edits: state.edits };
  return changedOnDisk?.(path, state) ? { ...state, doubt: 'changed-on-disk' } : state;
}

function leftOutOf(world: World, { shown }: Selection): Head['leftOut'] {
  const shownByPath = new Map(
    [...shown].flatMap(([source, lines]) => (source.kind === 'file' ? [[source.path, lines] as const] : [])),
  );
  const entries = [...world.files].map(([path, { runs }]): [string, [number, number][]] => {
    const lines = shownByPath.get(path);
    if (!lines) return [path, runs.map((run) => [run.first, run.first + run.lines.length])];
    const ranges: [number, number][] = [];
    for (const run of runs) {
      for (let line = run.first; line < run.first + run.lines.length; line++) {
        const last = ranges.at(-1);
        if (lines.has(line)) continue;
        if (last?.[1] === line) last[1]++;
        else ranges.push([line, line + 1]);
      }
    }
    return [path, ranges];
  });
  return Object.fromEntries(entries.filter(([, ranges]) => ranges.length > 0));
}
