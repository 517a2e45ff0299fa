// A checkpoint's head for a history that is written as its calls, and what a model would read in it.
import { readerAmong } from '../../electron/clients/claude/dialect/tools.ts';
import { textOf } from '../../electron/core/history/wire.ts';
import { agesOf } from '../../electron/core/projection/ages.ts';
import { blockOf, planHead } from '../../electron/core/projection/head.ts';
import { World } from '../../electron/core/projection/world.ts';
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

function* planning(steps, { budget = 20_000, rules = {}, horizon = Infinity, folder = '/p', ...request }: any = {}) {
  const history = historyOf(...steps, bash('true'));
  const world = new World(folder);
  world.advance(history, history.rounds.length - 1);
  const plan = yield* planHead({
    history,
    world,
    ages: agesOf(history, horizon, world.rounds),
    base: undefined,
    isSaved: () => false,
    reader: readerAmong(['Read']),
    rules: {
      key: JSON.stringify(rules),
      neverFold: [],
      safeguarded: false,
      pathOf: (name) => `/saved/${name}`,
      dialect: history.dialect,
      ...rules,
    },
    budget: { worth: 0.5, least: budget, most: budget, pinned: 50_000 },
    pins: new Map(),
    ...request,
  });
  const blocksOf = (messages) => messages.flatMap(({ pieces }) => pieces.map((piece) => blockOf(piece, history)));
  const stable = blocksOf(plan.head.stable);
  return {
    ...plan,
    stable,
    world: blocksOf(plan.head.world),
    record: stable.map(textOf).join('\n'),
    notes: blocksOf(plan.head.world).map(textOf).join('\n'),
    shown: (path) => plan.view.items.find((item) => item.path === path)?.preview,
  };
}

export function project(steps, options?) {
  return withoutPause(planning(steps, options));
}

/** For a head that waits for the disk. */
export async function projectOnDisk(steps, options) {
  const work = planning(steps, options);
  for (let step = work.next(); ; step = work.next()) {
    if (step.done) return step.value;
    await step.value;
  }
}
