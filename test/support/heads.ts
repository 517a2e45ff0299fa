// A checkpoint's head for a history that is written as its calls, and what a model would read in it.
import { readerAmong } from '../../electron/clients/claude/dialect/tools.ts';
import { textOf } from '../../electron/core/history/wire.ts';
import { roundsPastHorizon } from '../../electron/core/projection/archive.ts';
import { blockOf, writeHead } from '../../electron/core/projection/head.ts';
import { choose } from '../../electron/core/projection/keep.ts';
import { outlineOf } from '../../electron/core/projection/outline.ts';
import { withoutPause } from '../../electron/core/work.ts';
import { historyOf, type Made, numbered } from './rounds.ts';

export const read = (path: string, text: string): Made => ['Read', { file_path: path }, numbered(text)];
export const edit = (path: string, from: string, to: string): Made => [
  'Edit',
  { file_path: path, old_string: from, new_string: to },
  'Updated',
];
export const bash = (command: string, output = '', extra?): Made => ['Bash', { command }, output, extra];
export const FAILED = { is_error: true };

/** Text of so many lines, none of which any other tag gives. */
export const lines = (tag: string, count = 60): string =>
  Array.from({ length: count }, (_, index) => `const ${tag}_${index} = compute(${index});`).join('\n');

/** With no `recent` budget, nothing stays but what has to. One more call follows the steps, as the last action. */
export function project(steps, { depth = 'notices', recent = 0, inHand = 0, horizon = Infinity, ...more }: any = {}) {
  const { neverFold = [], pins = [], refetched = [], pinned = 50_000 } = more;
  const history = historyOf(...steps, bash('true'));
  const rounds = history.rounds.length - 1;
  const { dialect } = history;
  const rules = {
    key: 'k',
    depth,
    dialect,
    reader: readerAmong(['Read']),
    neverFold,
    folder: '/saved/',
    project: '/p',
  };
  const stretch = { history, rules, rounds, archived: roundsPastHorizon(history, horizon, rounds) };
  const budget = { recent, inHand, pinned, rounds: 20 };
  const choice = choose(stretch, { budget, pins: new Set(pins), refetched: new Map(refetched) });
  const { head, saved } = withoutPause(writeHead(stretch, choice, new Map()));
  const blocks = head.messages.flatMap(({ pieces }) => pieces.map((piece) => blockOf(piece, history)));
  return {
    history,
    head,
    saved,
    blocks,
    outline: outlineOf(stretch, choice),
    text: blocks.map(textOf).join('\n'),
    results: blocks.filter(({ type }) => type === 'tool_result').map(textOf),
    calls: blocks.filter(({ type }) => type === 'tool_use'),
    /** The text of the first saved file that this names. */
    follow: (text: string) => saved.filter(({ name }) => text.includes(name))[0]?.text,
  };
}
