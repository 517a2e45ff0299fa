// A head stands in for the rounds between a conversation's opening and its last action.
import { anchorAt, digestOf, type Entry, type History } from '../history/history.ts';
import { mediaOf, partsOf, type SavedFile } from '../history/result.ts';
import { blockTokens } from '../history/tokens.ts';
import type { Block } from '../history/wire.ts';
import type { Work } from '../work.ts';
import { archiveFiles } from './archive.ts';
import { type Budget, type Selection, selectWorld } from './eviction.ts';
import { linesOf } from './excerpt.ts';
import type { HeadMessage, Piece } from './fold.ts';
import { type SceneRequest, sceneOf } from './scene.ts';
import type { Source } from './sources.ts';
import { foldRounds } from './stable-head.ts';
import { MEDIA_OF, viewWorld, type WorldView } from './world-view.ts';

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
  /** Release 0.1 stored none of what follows. */
  safeguarded?: boolean;
  /** The names of the files that its stable part needs, and the path of one of its own. */
  files?: string[];
  notesPath?: string;
  /** The pinned files that it has no room for. */
  unfitPins?: string[];
}

export interface HeadRequest extends SceneRequest {
  /** A head whose stable part the new one continues. */
  base: Head | undefined;
  budget: Budget;
  isSaved(this: void, name: string): boolean;
}

export interface HeadPlan {
  head: Head;
  saved: SavedFile[];
  sources: readonly Source[];
  selection: Selection;
  view: WorldView;
}

export function entryAt(position: number, history: History): Entry {
  const entry = history.entries[position];
  if (!entry) throw new Error('a checkpoint names a block that the history does not hold');
  return entry;
}

export function blockOf(piece: Piece, history: History): Block {
  if (typeof piece === 'number') return entryAt(piece, history).block;
  if (piece.type !== MEDIA_OF) return piece;
  const content = partsOf(entryAt(Number(piece.position), history).block).filter((part) => mediaOf(part));
  return { type: 'tool_result', tool_use_id: piece.tool_use_id, content: content.slice(-1) };
}

function tokensOfMessages(messages: readonly HeadMessage[], history: History): number {
  const tokensOf = (piece: Piece): number =>
    typeof piece === 'number' ? entryAt(piece, history).tokens : blockTokens(blockOf(piece, history));
  return messages.flatMap((message) => message.pieces).reduce<number>((sum, piece) => sum + tokensOf(piece), 0);
}

export function* planHead(request: HeadRequest): Work<HeadPlan> {
  const { history, world, base, rules, reader, ages } = request;
  const saved: SavedFile[] = [];
  for (const files of archiveFiles(history, ages.archived, rules, request.isSaved)) {
    saved.push(...files);
    yield;
  }
  const added = foldRounds({ history, from: base?.rounds ?? 0, to: world.rounds, ages, rules }, reader);
  const stable = [...(base?.stable ?? []), ...added.messages];
  const scene = yield* sceneOf(
    request,
    stable.flatMap(({ pieces }) => pieces.map((piece) => blockOf(piece, history))),
  );
  const selection = yield* selectWorld(scene.sources, scene.visible, scene.moment, request.budget);
  const view = viewWorld(request, scene, selection);
  const boundary = anchorAt(history, history.rounds[world.rounds]?.start);
  const head: Head = {
    boundary,
    rounds: world.rounds,
    rulesKey: rules.key,
    stable,
    stableKey: digestOf(`${base?.stableKey}${boundary}${rules.key}${ages.archived}:${ages.finished}`),
    stableTokens: (base?.stableTokens ?? 0) + tokensOfMessages(added.messages, history),
    world: view.messages,
    worldTokens: tokensOfMessages(view.messages, history),
    leftOut: leftOutOf(request, selection),
    files: [...new Set([...(base?.files ?? []), ...added.saved.map(({ name }) => name)])],
    notesPath: view.notesPath,
    safeguarded: rules.safeguarded,
    unfitPins: selection.unfit.flatMap((source) => (source.kind === 'file' ? source.path : [])),
  };
  return { head, saved: [...saved, ...added.saved, ...view.saved], sources: scene.sources, selection, view };
}

/** Only of files within the horizon: going direct, the agent would have had to read an older one again too. */
function leftOutOf({ world, ages }: SceneRequest, { shown }: Selection): Head['leftOut'] {
  const shownByPath = new Map(
    [...shown].flatMap(([source, { units }]) =>
      source.kind === 'file' ? [[source.path, linesOf(units)] as const] : [],
    ),
  );
  const recent = [...world.files.states].filter(([, { touched }]) => touched >= ages.archived);
  const entries = recent.map(([path, { runs }]): [string, [number, number][]] => {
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
