// What could be shown in a checkpoint's world, what is in view without it, and the moment at which the choice is made.
import { questionOf } from '../history/action.ts';
import type { Reader } from '../history/dialect.ts';
import { type History, openingOf, type Round } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import { promptOf } from '../history/prompts.ts';
import type { Block } from '../history/wire.ts';
import { awaited, type Work } from '../work.ts';
import type { Ages } from './ages.ts';
import { afterReplacement, afterWrite, type FileState, isWhole, type Run, withDoubt } from './file-state.ts';
import { type FoldRules, staysVerbatim } from './fold.ts';
import { type Name, namesOf } from './names.ts';
import type { Moment } from './need.ts';
import { fileSource, outputSource, type Source } from './sources.ts';
import type { World } from './world.ts';

export interface KnownFile {
  path: string;
  runs: readonly Run[];
  sawEnd: boolean;
}

/** Says of each file whether the disk still holds those lines. It leaves out a file that it cannot, or may not, see. */
export type CompareWithDisk = (files: readonly KnownFile[]) => Promise<ReadonlyMap<string, 'same' | 'changed'>>;

export interface SceneRequest {
  history: History;
  /** Advanced to the first round that stays verbatim. */
  world: World;
  ages: Ages;
  rules: FoldRules;
  reader: Reader;
  /** The round since which each file, or each call's output, is pinned. */
  pins: ReadonlyMap<string, number>;
  /** Absent where there is no disk to ask. */
  compareWithDisk?: CompareWithDisk;
  refreshFile?: (path: string) => string | undefined;
}

export interface Scene {
  sources: Source[];
  /** Files that are no longer as the agent saw them, the latest first, each with the reason. */
  changed: { path: string; cause: string }[];
  /** The disk has vouched for every file among the sources. */
  isChecked: boolean;
  visible: Set<Name>;
  moment: Moment;
}

/** What has not been used for this many rounds no longer competes, which bounds the work. */
const FORGOTTEN_AFTER_ROUNDS = 120;
/** The names that the agent wrote in this many rounds are what it is working on. */
const HOT_ROUNDS = 12;
const DIFFERS = { grave: true, cause: 'it differs on disk' };

export function* sceneOf(request: SceneRequest, stable: readonly Block[]): Work<Scene> {
  const { history, world } = request;
  const lastAction = history.rounds.slice(world.rounds);
  const hot = new Set(
    history.rounds.slice(-HOT_ROUNDS).flatMap((round) => round.reply.flatMap(({ block }) => namesOf(block))),
  );
  const visible = new Set<Name>();
  const verbatim = [...openingOf(history), ...history.turns.slice(lastAction[0]?.from)].flatMap((turn) => turn.entries);
  for (const block of [...verbatim.map((entry) => entry.block), ...stable]) {
    for (const name of namesOf(block)) visible.add(name);
    yield;
  }
  const newPrompt = promptOf(lastAction.at(-1)?.answers ?? [], history.dialect) !== undefined;
  const moment = { round: history.rounds.length, newPrompt, names: world.names, hot };
  return { ...(yield* sourcesOf(request, lastAction)), visible, moment };
}

/** What the last action shows anew, so that the world need not. */
function supersededBy(lastAction: readonly Round[], world: World): Set<string> {
  const keys = lastAction.flatMap(({ calls }) =>
    calls.flatMap((call) => {
      const { action, failed, output } = resultOf(call);
      if (!('path' in action)) return questionOf(call);
      const readWhole =
        action.kind === 'read' &&
        !action.offset &&
        !action.limit &&
        (!action.numbered || call.dialect.listing.parse(output.split('\n', 1).join())?.first === 1);
      return !failed && (readWhole || action.kind === 'write') ? world.files.pathOf(action.path) : [];
    }),
  );
  return new Set(keys);
}

function* sourcesOf(request: SceneRequest, lastAction: readonly Round[]): Work<Omit<Scene, 'visible' | 'moment'>> {
  const { history, world, pins, reader, rules, ages } = request;
  const superseded = supersededBy(lastAction, world);
  const competes = (key: string, touched: number, isBrief: boolean): boolean =>
    !superseded.has(key) && (isBrief || pins.has(key) || world.rounds - touched <= FORGOTTEN_AFTER_ROUNDS);
  const isBriefFile = (path: string): boolean =>
    (world.briefFiles.get(path) ?? -1) >= (history.dialect.isMemoryFile(path) ? 0 : ages.finished);

  const files = filesInUse(request, lastAction).filter(({ path, state }) =>
    competes(path, state.touched, isBriefFile(path)),
  );
  files.sort((a, b) => b.state.touched - a.state.touched);
  const asked = files.map(({ path, onDisk }) => ({ path, ...onDisk }));
  const disk = request.compareWithDisk && (yield* awaited(request.compareWithDisk(asked)));
  const scene = { sources: [] as Source[], changed: [] as Scene['changed'], isChecked: Boolean(disk?.size) };
  for (const { path, state: known } of files) {
    const state = settled(known, disk?.get(path));
    if (state.doubt?.grave) scene.changed.push({ path, cause: state.doubt.cause });
    else if (pins.has(path) || !isInView(path, state, request)) {
      scene.isChecked &&= disk?.has(path) ?? false;
      const claim = { pinnedSince: pins.get(path), isBrief: isBriefFile(path) };
      scene.sources.push(fileSource(path, state, reader.numbered, claim));
    }
    yield;
  }
  for (const [key, output] of world.outputs) {
    const isBrief = output.kind === 'brief' && output.round >= ages.finished;
    if (!competes(key, output.round, isBrief)) continue;
    const isKept = output.kind === 'edit' ? rules.safeguarded : output.call && staysVerbatim(output.call, rules);
    if (!isKept) scene.sources.push(outputSource(output, { pinnedSince: pins.get(key), isBrief }));
    yield;
  }
  return scene;
}

/** The disk already has the last action's edits, which the world must not show yet. */
function filesInUse(
  { world, refreshFile }: SceneRequest,
  lastAction: readonly Round[],
): { path: string; state: FileState; onDisk: FileState }[] {
  const latest = new Map<string, FileState>();
  for (const { calls, index } of lastAction) {
    for (const { action, failed } of calls.map(resultOf)) {
      const path = 'path' in action ? world.files.pathOf(action.path) : '';
      let state = latest.get(path) ?? world.files.states.get(path);
      for (const edit of action.kind === 'edit' && !failed ? action.replacements : [])
        state = afterReplacement(state, edit, index) ?? state;
      if (state) latest.set(path, { ...state, touched: index });
    }
  }
  return [...world.files.states].flatMap(([path, known]) => {
    if (known.runs.length === 0) return [];
    const onDisk = latest.get(path);
    if (onDisk) return { path, state: { ...world.files.current(known), touched: onDisk.touched }, onDisk };
    const text = refreshFile?.(path);
    const state =
      text === undefined
        ? world.files.current(known)
        : { ...afterWrite(known, text, known.touched), edits: known.edits };
    return { path, state, onDisk: state };
  });
}

function settled(state: FileState, onDisk: 'same' | 'changed' | undefined): FileState {
  if (onDisk === 'same') return { ...state, doubt: undefined };
  return onDisk === 'changed' ? withDoubt(state, DIFFERS) : state;
}

/** Its text stands in a notice that stays, or all of it in calls that stay for the safety check. */
function isInView(path: string, state: FileState, { world, rules, ages }: SceneRequest): boolean {
  if ((world.mentioned.get(path) ?? -1) >= ages.archived) return true;
  const isOwn = state.runs.every(({ lines }) => lines.every(({ written, round }) => written && round >= ages.archived));
  return rules.safeguarded && isWhole(state) && isOwn;
}
