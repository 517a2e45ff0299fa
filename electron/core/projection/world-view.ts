// The part of a checkpoint that the next one replaces: the world, the task list and the lessons.
import type { InspectedItem } from '../../../shared/inspection.ts';
import type { Dialect } from '../history/dialect.ts';
import { type SavedFile, savedMediaOf } from '../history/result.ts';
import { blockTokens } from '../history/tokens.ts';
import type { Block } from '../history/wire.ts';
import type { Selection, Shown } from './eviction.ts';
import { excerptOf, fileText, linesOf, withNotes } from './excerpt.ts';
import type { HeadMessage } from './fold.ts';
import type { Scene, SceneRequest } from './scene.ts';
import type { Source } from './sources.ts';
import { insertedCall, insertedPage } from './stable-head.ts';
import { taskLines } from './task-list.ts';

/** The only words that Plateau says in the user's role. They are fixed: nothing from a tool gets into them. */
const EXPLANATION =
  "Plateau, the user's context manager, has folded your earlier tool calls or their results; that work is done. " +
  'It inserted the reads of its own files, and the last batch of calls, which shows again what you were using, with your edits applied. ' +
  'Do not imitate these or mention them. Whatever is not shown is out of your context, even if a result said otherwise: ' +
  'read a file before you edit lines that you cannot see. Carry on as before.';

/** The type of a piece that stands for the newest image of a result, so that a stored checkpoint holds no image. */
export const MEDIA_OF = 'plateau_media_of';
const MOST_NAMED_AS_CHANGED = 20;

export interface WorldView {
  messages: HeadMessage[];
  saved: SavedFile[];
  notesPath: string;
  items: InspectedItem[];
  tasks: string[];
  lessons: string[];
}

export function viewWorld(request: SceneRequest, scene: Scene, { shown, unfit }: Selection): WorldView {
  const { world, rules, reader } = request;
  const items: InspectedItem[] = [];
  const pairs = [...shown]
    .sort(([a], [b]) => a.touched - b.touched)
    .map(([source, part], index) => {
      const { name, input, content } = entryOf(source, part, request);
      const pair = insertedCall(`world${world.rounds}:${index}`, name, input, content);
      items.push({ ...describe(source), tokens: blockTokens(pair[0]) + blockTokens(pair[1]), preview: content });
      return pair;
    });
  const [tasks, lessons] = [taskLines(world.tasks), world.lessons.list()];
  const notes = insertedPage('notes', notesOf(scene, unfit, tasks, lessons), String(world.rounds), rules, reader);
  pairs.push(...newestScreenshot(request), notes.pair);
  const explanation = { type: 'text', text: rules.dialect.reminder(EXPLANATION) };
  return {
    messages: [
      { role: 'assistant', pieces: pairs.map(([use]) => use) },
      { role: 'user', pieces: [...pairs.map(([, result]) => result), explanation] },
    ],
    saved: [
      ...[...shown.keys()].flatMap((source) => (source.kind === 'file' ? [] : (source.output.saved ?? []))),
      notes.file,
    ],
    notesPath: rules.pathOf(notes.file.name),
    items,
    tasks,
    lessons,
  };
}

/** None where the last action holds a newer one, or where its task is long over. */
function newestScreenshot({ history, world, rules, reader, ages }: SceneRequest): [Block, Block][] {
  const result = world.screenshot?.result;
  const file = result && savedMediaOf(result).at(-1);
  const lastCalls = history.rounds.slice(world.rounds).flatMap(({ calls }) => calls);
  const hasNewer = lastCalls.some((call) => call.result && savedMediaOf(call.result).length > 0);
  if (!file || hasNewer || !reader.numbered || result.position < (history.rounds[ages.finished]?.start ?? 0)) return [];
  const [use] = insertedCall(`image${world.rounds}`, reader.tool, reader.input(rules.pathOf(file.name)), '');
  return [[use, { type: MEDIA_OF, position: result.position, tool_use_id: use.id }]];
}

export function describe(source: Source): { label: string; path?: string } {
  if (source.kind === 'file') return { label: source.path, path: source.path };
  const { call } = source.output;
  return { label: call ? call.dialect.labelOf(call.use.block) : "A background agent's report" };
}

function entryOf(
  source: Source,
  { units, hasOutline }: Shown,
  { world, rules, reader }: SceneRequest,
): { name: string; input: Record<string, unknown>; content: string } {
  const listing: Dialect['listing'] | undefined = reader.numbered ? rules.dialect.listing : undefined;
  const lines = linesOf(units);
  if (source.kind === 'file') {
    const outline = hasOutline
      ? source.outline.rows.filter(({ unit }) => !units.has(unit)).map(({ text }) => text)
      : [];
    return {
      name: reader.tool,
      input: reader.input(source.path),
      content: fileText(source.state, lines, listing, outline),
    };
  }
  const { call, saved, position, failed, kind } = source.output;
  const later = world.lastChange && world.lastChange.position > position ? world.lastChange : undefined;
  const { text, whole } = excerptOf(source.runs, lines, saved && listing);
  const content = withNotes(text, [
    later && kind !== 'brief' && `It may be out of date: ${later.cause}.`,
    saved && kind !== 'edit' && `It came from: ${describe(source).label}.`,
    failed && 'The call failed.',
    !whole && `${saved ? 'Read the file' : 'Make the call again'} for what is left out.`,
  ]);
  // Showing a call that does more than look would seem to do it twice.
  return saved
    ? { name: reader.tool, input: reader.input(rules.pathOf(saved.name)), content }
    : { name: call?.use.block.name ?? '', input: call?.use.block.input ?? {}, content };
}

function notesOf(scene: Scene, unfit: readonly Source[], tasks: readonly string[], lessons: readonly string[]): string {
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ['', title, ...lines] : [];
  const changed = scene.changed.slice(0, MOST_NAMED_AS_CHANGED).map(({ path, cause }) => `${path}: ${cause}`);
  const others = scene.changed.length - changed.length;
  return [
    scene.isChecked
      ? 'The files shown here have been compared with the disk.'
      : 'Files are shown as you last saw or wrote them.',
    ...section('Changed since you saw them, so read them again before you rely on them:', [
      ...changed,
      ...(others > 0 ? [`${others} files that you used less lately`] : []),
    ]),
    ...section(
      'Pinned, but too large to keep whole in view:',
      unfit.map((source) => describe(source).label),
    ),
    ...section('Your task list:', tasks),
    ...section('Lessons from failed commands:', lessons),
  ].join('\n');
}
