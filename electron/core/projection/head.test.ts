import { describe, expect, test } from 'vitest';
import { source } from '../../../test/support/chores.ts';
import { historyOf, type Made, numbered } from '../../../test/support/rounds.ts';
import { reminder } from '../../clients/claude/dialect/notices.ts';
import { readerAmong } from '../../clients/claude/dialect/tools.ts';
import { textOf } from '../history/wire.ts';
import { withoutPause } from '../work.ts';
import { blockOf, planHead } from './head.ts';
import { contentFor } from './put-back.ts';
import { refetchesIn } from './refetch.ts';
import { World } from './world.ts';

const read = (path: string, text: string): Made => ['Read', { file_path: path }, numbered(text)];
const edit = (path: string, from: string, to: string): Made => [
  'Edit',
  { file_path: path, old_string: from, new_string: to },
  'Updated',
];
const bash = (command: string, output = '', extra?): Made => ['Bash', { command }, output, extra];
const FAILED = { is_error: true };

function project(steps, { budget = 20_000, rules = {}, ...request }: any = {}) {
  const history = historyOf(...steps, bash('true'));
  const world = new World('/p');
  world.advance(history, history.rounds.length - 1);
  const plan = withoutPause(
    planHead({
      history,
      world,
      base: undefined,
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
    }),
  );
  const blocksOf = (messages) => messages.flatMap(({ pieces }) => pieces.map((piece) => blockOf(piece, history)));
  const stable = blocksOf(plan.head.stable);
  return {
    ...plan,
    stable,
    record: stable.map(textOf).join('\n'),
    notes: blocksOf(plan.head.world).map(textOf).join('\n'),
    shown: (path) => plan.view.items.find((item) => item.path === path)?.preview,
  };
}

describe('the world', () => {
  test('shows a file once, with its edits applied', () => {
    const { view, shown } = project([
      read('/p/a.js', 'one\ntwo\n'),
      edit('a.js', 'two', '2\n3'),
      read('./a.js', 'one\n2\n3\n'),
      edit('/p/a.js', 'one', '1'),
    ]);
    expect([view.items.length, shown('/p/a.js')]).toEqual([1, '1\t1\n2\t2\n3\t3\n4\t']);
  });

  test.each([
    ['a command that names it', bash("sed -i 's/one/1/' a.js"), 'may have changed'],
    ['a command after a comment with an apostrophe', bash("# let's go\nsed -i 's/one/1/' a.js"), 'may have changed'],
    ['an edit through xargs', bash("grep -rl one . | xargs sed -i 's/one/1/'"), 'may have changed'],
    ['an edit in a loop', bash('for f in *.js; do sed -i s/one/1/ "$f"; done'), 'may have changed'],
    ['its folder is moved', bash('mv /p /q'), 'may have changed'],
    ['a formatter', bash('npx prettier --write .'), 'may have changed'],
    [
      'a notice from the client',
      { role: 'system', content: 'Note: /p/a.js changed on disk since you last read it.' },
      'has changed on disk',
    ],
    ['an edit that matches nothing known', edit('/p/a.js', 'unseen', 'x'), 'may be missing'],
  ])('doubts a file after %s', (_cause, step, warning) => {
    expect(project([read('/p/a.js', 'one'), step]).shown('/p/a.js')).toContain(warning);
  });

  test('says that a file differs from the disk, and takes nothing from there', () => {
    expect(project([read('/p/a.js', 'one')], { changedOnDisk: () => true }).shown('/p/a.js')).toMatch(
      /^1\tone\n.*changed on disk/,
    );
  });

  test('marks what a partial view never showed', () => {
    const notice = { role: 'system', content: '[Truncated: PARTIAL view — /p/a.js: showing lines 1-2 of 900 total' };
    expect(project([read('/p/a.js', 'one\ntwo'), notice]).shown('/p/a.js')).toMatch(/^1\tone\n2\ttwo\n⋮\n.*intact/);
  });

  test('keeps the part of a large file that is being edited, within its budget', () => {
    const { shown, head } = project(
      [read('/p/big.js', source('big', 20_000)), edit('/p/big.js', 'const v500 ', 'const changed ')],
      { budget: 1500 },
    );
    expect(shown('/p/big.js')).toContain('502\texport const changed');
    expect(head.worldTokens).toBeLessThan(2000);
  });

  test('keeps a file whose failed edit quotes an error code', () => {
    const failure: Made = [
      'Edit',
      edit('/p/a.js', 'ENOENT', 'x')[1],
      '<tool_use_error>String to replace not found.\nString: ENOENT',
      FAILED,
    ];
    expect(project([read('/p/a.js', 'one'), failure]).shown('/p/a.js')).toBe('1\tone');
  });

  test('stays in its budget when a declaration is one huge line', () => {
    const text = `const DATA = "${'x'.repeat(120_000)}";\n\n\n${'  call(someValue);\n'.repeat(40)}`;
    expect(project([read('/p/a.js', text)], { budget: 2000 }).head.worldTokens).toBeLessThan(3000);
  });

  test('keeps a pinned file whole, above its budget', () => {
    const text = source('big', 5000);
    expect(
      project([read('/p/big.js', text)], { budget: 500, pins: new Map([['/p/big.js', 0]]) }).shown('/p/big.js'),
    ).toBe(numbered(text));
  });

  test("keeps only a command's newest output, and says when edits came after it", () => {
    const { notes } = project([
      bash('npm test', 'old run\n'.repeat(60), FAILED),
      bash('npm test', 'new run\n'.repeat(60), FAILED),
      edit('/p/a.js', 'a', 'b'),
    ]);
    expect(notes).toMatch(/new run\n\n\[Plateau: This call failed. From before your latest edits/);
    expect(notes).not.toContain('old run');
  });
});

describe('the record', () => {
  test('keeps a command that changed something whole, and saves its output', () => {
    const command = `./migrate ${'--step one '.repeat(80)}`;
    const { record, saved } = project([bash(command, 'applied\n'.repeat(100))], { budget: 0 });
    const output = saved.find(({ text }) => text === 'applied\n'.repeat(100));
    expect(record).toContain(command);
    expect(record).toContain(`/saved/${output.name}`);
  });

  test('leaves such calls as calls for a safety check, and folds the rest', () => {
    const { stable } = project([read('/p/a.js', 'a'), edit('/p/a.js', 'a', 'b'), bash('ls'), bash('git push')], {
      rules: { safeguarded: true },
    });
    expect(stable.filter(({ id }) => /^toolu_\d/.test(id)).map(({ id }) => id)).toEqual(['toolu_1', 'toolu_3']);
  });

  test('does not fold a tool that the user has exempted', () => {
    const { stable } = project([['mcp__db', {}, 'rows '.repeat(500)]], { rules: { neverFold: ['mcp__db'] } });
    expect(stable.map(textOf)).toEqual(['', 'rows '.repeat(500)]);
  });

  test('folds a result whose only reminder is passing, and keeps one that is not inside its result', () => {
    const withReminder = (text): Made => [
      'Read',
      { file_path: '/p/a.js' },
      `${numbered(source('a', 500))}\n\n${reminder(text)}`,
    ];
    const { stable } = project([
      withReminder('<total_tokens>9 tokens left</total_tokens>'),
      withReminder('Contents of /p/CLAUDE.md: no tabs'),
    ]);
    expect(stable.filter((block) => /total_tokens|no tabs|export const/.test(textOf(block)))).toEqual([
      {
        type: 'tool_result',
        tool_use_id: 'toolu_1',
        content: expect.stringMatching(/^\[Plateau folded[^\n]*\n\n<system-reminder>\nContents/),
      },
    ]);
  });

  test('is continued by the next checkpoint, never rewritten', () => {
    const first = [read('/p/a.js', 'a'), bash('git commit')];
    const base = project(first).head;
    expect(
      project([...first, bash('true'), bash('git push')], { base }).head.stable.slice(0, base.stable.length),
    ).toEqual(base.stable);
  });
});

test('lessons name a missing program and a repeated failure, until they are overcome', () => {
  const missing = bash('python x.py', 'Exit code 127\nbash: line 1: python: command not found', FAILED);
  const denied = bash('./deploy', 'Exit code 1\npermission denied', FAILED);
  expect(project([missing, denied, denied]).view.lessons).toEqual([
    '`python` was not found on this machine.',
    '`./deploy` failed 2 times in a row with: permission denied',
  ]);
  expect(project([missing, denied, denied, bash('python x.py'), bash('./deploy')]).view.lessons).toEqual([]);
});

test('the task list is as the last calls left it', () => {
  const create = (id, subject): Made => [
    'TaskCreate',
    { subject, description: `All of ${subject}` },
    `Task #${id} created successfully`,
  ];
  const { view } = project([
    create(1, 'parse'),
    create(2, 'print'),
    ['TaskUpdate', { taskId: '1', status: 'completed' }, 'Updated'],
  ]);
  expect(view.tasks).toEqual(['#1 [completed] parse', '#2 [pending] print: All of print']);
});

test.each([
  'Wasted call — file unchanged since your last Read.',
  'File unchanged since last read.',
  '<system-reminder>This file is already in your context</system-reminder>',
])('the answer "%s" gets the content back only once that is out of view', (stub) => {
  const history = historyOf(read('/p/a.js', 'one\ntwo'), bash('true'), ['Read', { file_path: '/p/a.js' }, stub]);
  const [call] = history.rounds[2].calls;
  const world = new World('/p');
  world.advance(history, 2);
  expect([0, 1].map((folded) => contentFor(call, world, folded))).toEqual([undefined, '1\tone\n2\ttwo']);
});

test('content that is put back leaves what the user typed beside the stub', () => {
  const typed = reminder('The user sent a new message while you were working:\nStop.');
  const history = historyOf(read('/p/a.js', 'one'), [
    'Read',
    { file_path: '/p/a.js' },
    `${reminder('This file is already in your context')}\n\n${typed}`,
  ]);
  const world = new World('/p');
  world.advance(history, 1);
  expect(contentFor(history.rounds[1].calls[0], world, 1)).toMatch(/^1\tone[^]*Stop\./);
});

test('printing folded lines through the shell is a refetch, and printing others is not', () => {
  const text = source('big', 4000);
  const steps = [read('/p/big.js', text)];
  const { head } = project(steps, { budget: 0 });
  const refetches = (output: string) => {
    const history = historyOf(...steps, bash('true'), bash('sed -n 20,60p big.js', output));
    const world = new World('/p');
    world.advance(history, 2);
    return refetchesIn(history, head, () => world, '/saved/').length;
  };
  expect([refetches(text.split('\n').slice(19, 60).join('\n')), refetches(source('other', 800))]).toEqual([1, 0]);
});
