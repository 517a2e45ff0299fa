import { describe, expect, test } from 'vitest';
import { source } from '../../../test/support/chores.ts';
import { historyOf, type Made, numbered } from '../../../test/support/rounds.ts';
import { reminder } from '../../clients/claude/dialect/notices.ts';
import { bash, edit, FAILED, project, read } from '../../../test/support/heads.ts';
import { textOf } from '../history/wire.ts';
import { contentFor } from './put-back.ts';
import { refetchesIn } from './refetch.ts';
import { World } from './world.ts';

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
    ['an edit through xargs', bash("grep -rl one . | xargs sed -i 's/one/1/'")],
    ['an edit in a loop', bash('for f in *.js; do sed -i s/one/1/ "$f"; done')],
    ['a formatter', bash('npx prettier --write .')],
    ['a script', bash('./tools/generate')],
    ['a package manager', bash('npm install')],
    ['an MCP tool', ['mcp__editor__apply', { patch: 'x' }, 'ok']],
    ['a subagent', ['Agent', { prompt: 'Tidy up.' }, 'Done.']],
  ])('doubts a file after %s, and says what ran', (_cause, step) => {
    expect(project([read('/p/a.js', 'one'), step]).shown('/p/a.js')).toMatch(/may have changed: .* ran after this/);
  });

  test.each([
    ['a command that names it', bash("sed -i 's/one/1/' a.js")],
    ['a command after a comment with an apostrophe', bash("# let's go\nsed -i 's/one/1/' a.js")],
    ['its folder is moved', bash('mv /p /q')],
    ['a notice from the client', { role: 'system', content: 'Note: /p/a.js changed on disk since you last read it.' }],
    ['an edit that matches nothing known', edit('/p/a.js', 'unseen', 'x')],
  ])('leaves a file out after %s, and names it as changed', (_cause, step) => {
    const { shown, notes } = project([read('/p/a.js', 'one'), step]);
    expect(shown('/p/a.js')).toBeUndefined();
    expect(notes).toMatch(/Changed since you saw them.*\n\/p\/a\.js: /);
  });

  test('puts no hedge on a file after calls that are known to be harmless', () => {
    const steps = [bash('git status && ls -la | head'), ['Grep', { pattern: 'x' }, ''], bash('echo x > other.txt')];
    expect(project([read('/p/a.js', 'one'), ...steps]).shown('/p/a.js')).toBe('1\tone');
  });

  test.each(['cat a.js', 'sed -n 1,2p a.js'])('takes what `%s` printed for the file', (command) => {
    expect(project([bash(command, 'one\ntwo'), edit('/p/a.js', 'two', '2')]).shown('/p/a.js')).toMatch(/^1\tone\n2\t2/);
  });

  test('shows the edited function whole, and an outline of the others', () => {
    const body = (name) => `export function ${name}() {\n${`  step('${name}');\n`.repeat(30)}}\n`;
    const text = Array.from({ length: 20 }, (_, index) => body(`task${index}`)).join('\n');
    const renamed = edit('/p/a.js', 'function task7(', 'function seventh(');
    const shown = project([read('/p/a.js', text), renamed], { budget: 1100 }).shown('/p/a.js');
    expect(shown).toContain(numbered(body('task7').replace('task7', 'seventh').trimEnd(), 7 * 33 + 1));
    expect(shown).toMatch(/\nline 628: export function task19\(\)|\n628\texport function task19/);
  });

  test("shows a hunk only under its own file's header", () => {
    const file = (name) =>
      `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n${[1, 50, 90].map((at) => `@@ -${at},9 +${at},9 @@\n${`+  ${name}_line(${at});\n`.repeat(25)}`).join('')}`;
    const [{ preview }] = project([bash('git diff', ['alpha', 'beta', 'gamma'].map(file).join(''))], { budget: 900 })
      .view.items;
    const sections = preview.split('diff --git a/').slice(1);
    expect(preview).toMatch(/left out[^]*_line|_line[^]*left out/);
    for (const section of sections)
      expect([...new Set(section.match(/\w+(?=_line)/g))].filter((name) => !section.startsWith(name))).toEqual([]);
  });

  test('keeps a fetched issue in view and saves it, however small the budget', () => {
    const issue = `Title: the export is empty\n${'It happens on every run. '.repeat(80)}`;
    const { notes, saved } = project([bash('gh issue view 12', issue), read('/p/a.js', 'one')], { budget: 0 });
    expect([notes.includes(numbered(issue)), saved.some(({ text }) => text === issue)]).toEqual([true, true]);
  });

  test('says so when a pinned file does not fit', () => {
    const { head, notes } = project([read('/p/big.js', source('big', 90_000))], { pins: new Map([['/p/big.js', 0]]) });
    expect(head.unfitPins).toEqual(['/p/big.js']);
    expect(notes).toMatch(/Pinned, but too large.*\n\/p\/big\.js/);
  });

  test('marks what a partial view never showed', () => {
    const notice = { role: 'system', content: '[Truncated: PARTIAL view — /p/a.js: showing lines 1-2 of 900 total' };
    expect(project([read('/p/a.js', 'one\ntwo'), notice]).shown('/p/a.js')).toMatch(
      /^1\tone\n2\ttwo\n\[any lines from 3 on left out\]/,
    );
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
      bash('npm test', 'Exit code 1\n' + 'old run\n'.repeat(100), FAILED),
      bash('npm test', 'Exit code 1\n' + 'new run\n'.repeat(100), FAILED),
      edit('/p/a.js', 'a', 'b'),
    ]);
    expect(notes).toMatch(
      /new run\n.*\n\[Plateau: It may be out of date: you changed a.js after this.*The call failed/,
    );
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
    const { stable } = project([read('/p/a.js', 'a'), edit('/p/a.js', 'a', 'b'), bash('ls'), bash('npm test')], {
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
        content: expect.stringMatching(/^\[Plateau: [^\n]*\n\n<system-reminder>\nContents/),
      },
    ]);
  });

  test('gives the verdict of a run, which is not its last line', () => {
    const output = `${'  checking a case\n'.repeat(40)}Tests: 3 failed, 41 passed\nTime: 2.1 s\nRan all suites.`;
    expect(project([bash('npm test', output, FAILED)]).record).toContain('3 failed, 41 passed');
  });

  const task = (number) => [
    bash(`./migrate --step ${number}`, 'applied'),
    ...Array.from({ length: 8 }, (_, index) => read(`/p/task${number}/file${index}.js`, 'x')),
    { role: 'assistant', content: `Answer ${number}. ${'It went well. '.repeat(60)}` },
    { role: 'user', content: `Prompt ${number + 1}.` },
  ];
  const tasks = (count) => Array.from({ length: count }, (_, number) => task(number)).flat();

  test('collapses a finished task to its outcome, and saves the rest of it', () => {
    const { record, saved } = project(tasks(5));
    expect(record.match(/Answer \d/g)).toEqual(['Answer 2', 'Answer 3', 'Answer 4']);
    expect(record.match(/Prompt \d/g)).toHaveLength(5);
    expect(record).toContain('./migrate --step 0');
    expect(record).toContain(`/saved/${saved.find(({ text }) => text.includes('Answer 0')).name}`);
  });

  test('stops growing at the horizon, past which every word is in a file that can be reached', () => {
    const [shorter, longer] = [40, 120].map((count) => project(tasks(count), { horizon: 8000 }));
    expect(longer.head.stableTokens).toBeLessThan(shorter.head.stableTokens * 1.2);
    let reached = longer.record;
    for (const { name, text } of longer.saved.toReversed()) if (reached.includes(`/saved/${name}`)) reached += text;
    expect(new Set(reached.match(/Prompt \d+/g)).size).toBe(120);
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
  expect(project([denied, denied, missing]).view.lessons).toEqual([
    '`python` was not found when you ran it.',
    '`./deploy` failed 2 times in a row with: permission denied',
  ]);
  expect(project([missing, denied, denied, bash('python x.py'), bash('./deploy')]).view.lessons).toEqual([]);
});

test('a program that was missing in a container, or has since been installed, gives no lesson', () => {
  const missing = (command) => bash(command, 'sh: jq: command not found', FAILED);
  expect(project([missing('docker exec web jq .')]).view.lessons).toEqual([]);
  expect(project([missing('jq . a.json'), bash('brew install jq')]).view.lessons).toEqual([]);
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
