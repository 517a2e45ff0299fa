// The part of a checkpoint that the next one replaces: the world, the task list and the lessons.
import type { InspectedItem } from '../../../shared/inspection.ts';
import { blockTokens } from '../history/tokens.ts';
import type { Block } from '../history/wire.ts';
import { excerptOf, fileText, gapNote, withNotes } from './excerpt.ts';
import type { FoldRules, HeadMessage } from './fold.ts';
import type { SavedFile } from '../history/outcome.ts';
import type { Source } from './sources.ts';
import { insertedCall, insertedPage } from './stable-head.ts';
import type { World } from './world.ts';
import type { Reader } from '../history/dialect.ts';
import { taskLines } from './task-list.ts';

/** The only words that Plateau says in the user's role. They are fixed: nothing from a tool gets into them. */
const EXPLANATION =
  "Plateau, the user's context manager, has folded your earlier tool calls into the records above; that work is done. " +
  'It inserted the reads of its own files, and the last batch of calls, which shows again what you were using, with your edits applied. ' +
  'Do not imitate these or mention them. Whatever is not shown is out of your context, even if a result said otherwise: ' +
  'read a file before you edit lines that you cannot see. Carry on as before.';

export interface WorldView {
  messages: HeadMessage[];
  saved: SavedFile[];
  items: InspectedItem[];
  tasks: string[];
  lessons: string[];
}

export function viewWorld(
  world: World,
  shown: ReadonlyMap<Source, ReadonlySet<number>>,
  rules: FoldRules,
  reader: Reader,
): WorldView {
  const items: InspectedItem[] = [];
  const pairs = [...shown]
    .sort(([a], [b]) => a.touched - b.touched)
    .map(([source, lines], index) => {
      const { name, input, content } = entryOf(source, lines, world, rules, reader);
      const pair = insertedCall(`world${world.rounds}:${index}`, name, input, content);
      items.push({ ...describe(source), tokens: blockTokens(pair[0]) + blockTokens(pair[1]), preview: content });
      return pair;
    });
  const [tasks, lessons] = [taskLines(world.tasks), world.lessons.list()];
  const notes = insertedPage('notes', notesOf(tasks, lessons), String(world.rounds), rules, reader);
  pairs.push(notes.pair);
  return {
    messages: [
      { role: 'assistant', pieces: pairs.map(([use]) => use) },
      {
        role: 'user',
        pieces: [
          ...pairs.map(([, result]) => result),
          { type: 'text', text: rules.dialect.reminder(EXPLANATION) } satisfies Block,
        ],
      },
    ],
    saved: [
      notes.file,
      ...[...shown.keys()].flatMap((source) => (source.kind === 'file' ? [] : (source.output.saved ?? []))),
    ],
    items,
    tasks,
    lessons,
  };
}

export function describe(source: Source): { label: string; path?: string } {
  if (source.kind === 'file') return { label: source.path, path: source.path };
  const { call } = source.output;
  return { label: call ? call.dialect.labelOf(call.use.block) : "A background agent's report" };
}

function entryOf(
  source: Source,
  lines: ReadonlySet<number>,
  world: World,
  rules: FoldRules,
  reader: Reader,
): { name: string; input: Record<string, unknown>; content: string } {
  const listing = reader.numbered ? rules.dialect.listing : undefined;
  if (source.kind === 'file') {
    return {
      name: reader.tool,
      input: reader.input(source.path),
      content: fileText(source.state, lines, listing),
    };
  }
  const { call, saved, round, failed } = source.output;
  if (!saved) {
    const { text, whole } = excerptOf(source.runs, lines, undefined);
    const content = withNotes(text, [
      failed && 'This call failed.',
      world.lastEdit > round && 'From before your latest edits.',
      !whole && gapNote('make the call again for the rest'),
    ]);
    return { name: call?.use.block.name ?? '', input: call?.use.block.input ?? {}, content };
  }
  // Showing the call itself would look like doing it twice.
  const { text, whole } = excerptOf(source.runs, lines, listing);
  const content = withNotes(text, [!whole && gapNote('read the file for the rest')]);
  return { name: reader.tool, input: reader.input(rules.pathOf(saved.name)), content };
}

function notesOf(tasks: readonly string[], lessons: readonly string[]): string {
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ['', title, ...lines] : [];
  return [
    'Files are shown as you last saw or wrote them. A script, a subagent or the user may have changed them since.',
    ...section('Your task list:', tasks),
    ...section('Lessons from failed commands:', lessons),
  ].join('\n');
}
