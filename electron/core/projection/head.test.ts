import { describe, expect, test } from 'vitest';
import { bash, edit, FAILED, lines, project, read } from '../../../test/support/heads.ts';
import { numbered } from '../../../test/support/rounds.ts';
import { reminder } from '../../clients/claude/dialect/notices.ts';

const user = (...texts) => ({ role: 'user', content: texts.map((text) => ({ type: 'text', text })) });
const said = (text) => ({ role: 'assistant', content: [{ type: 'text', text }] });
const notified = (report) => user(`<task-notification><result>${report}</result></task-notification>`);
const filler = (count) => Array.from({ length: count }, (_, index) => bash(`step ${index}`, lines(`step${index}`)));

describe('a stub', () => {
  test('gives the size, the exit status and the file, and no word of the output', () => {
    const output = `Exit code 2\n${lines('fault')}\nno tests to run`;
    const { results, follow, blocks } = project([bash('npm test', output, FAILED)]);
    expect(results).toEqual([
      expect.stringMatching(/^\[Plateau left out 62 lines \(exit status 2\), saved in \S+ \]$/),
    ]);
    expect([follow(results[0]), blocks[1].is_error]).toEqual([output, true]);
  });

  test('is not made for a result that is hardly longer', () => {
    expect(project([bash('git commit -am wip', '[main 1a2b3c4] wip')]).results).toEqual(['[main 1a2b3c4] wip']);
  });

  test("quotes a report's opening, in a result and in a notification", () => {
    const { text, saved } = project([
      ['Agent', { prompt: 'Look.' }, lines('one')],
      said('Waiting.'),
      notified(lines('two')),
    ]);
    expect(text).toMatch(/It opens: "const one_0[^]*<result>\[Plateau left out 60 lines.*It opens: "const two_0/);
    expect(text).not.toMatch(/one_59|two_59/);
    expect(saved.map((file) => /\w+_59/.exec(file.text)[0])).toEqual(['one_59', 'two_59']);
  });

  test('leaves a notice that still applies inside its result, and saves an image', () => {
    const rules = `\n\n${reminder('Contents of /p/CLAUDE.md:\nBe brief.')}`;
    const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'iVBORw0KGgo=' } };
    const { results, saved } = project([bash('ls', lines('a') + rules), ['mcp__browser__shot', {}, [image] as any]]);
    expect(results[0]).toMatch(/^\[Plateau left out 60 lines[^\n]*\n\n<system-reminder>\nContents of/);
    expect(saved.find(({ name }) => results[1].includes(name))).toMatchObject({
      text: 'iVBORw0KGgo=',
      encoding: 'base64',
    });
  });

  test("takes the place of a changed file's lines, while the news of the change stays", () => {
    const notice = reminder(`Note: /p/a.js changed on disk since you last read it. See:\n${numbered(lines('new'))}`);
    const { text, follow } = project([said('Done.'), user(notice, 'Go on.')]);
    expect(text).toMatch(
      /a\.js changed on disk since you last read it\. See:\n\[Plateau left out 60 lines[^\n]*\]\n<\/sys/,
    );
    expect(follow(text)).toBe(notice);
  });
});

describe.each(['notices', 'calls'])('folding as far as %s', (depth) => {
  const stays = (steps, options = {}) =>
    project([...steps, ...filler(25)], { depth, ...options }).text.includes('it_59');

  test.each([
    ['a plan', ['ExitPlanMode', {}, lines('it')]],
    ['a refusal', bash('rm x', `The user doesn't want that. To go on, the user said:\n${lines('it')}`, FAILED)],
    ['a launch receipt', ['Agent', {}, `Async agent launched successfully.\n${lines('it')}`]],
    ['a fetched issue', bash('gh issue view 12', lines('it'))],
    [
      'a memory file',
      ['Read', { file_path: '/h/.claude/projects/p/memory/a.md' }, `${reminder('Old.')}\n${lines('it')}`],
    ],
    ['the task list', ['TodoWrite', { todos: [{ content: lines('it') }] }, 'Noted.']],
  ])('%s stays however long ago it came', (_name, step) => {
    expect(stays([step])).toBe(true);
  });

  test('a document stays only if the prompt named it, and only as it was last read', () => {
    const asked = [said('Yes?'), user('Follow plan.md.')];
    expect(stays([read('/p/plan.md', lines('it'))])).toBe(false);
    expect(stays([...asked, read('/p/plan.md', lines('it'))])).toBe(true);
    expect(stays([...asked, read('/p/plan.md', lines('it')), read('/p/plan.md', lines('newer'))])).toBe(false);
  });

  test('a tool that is never to be folded, a pin and a refetch stay on top of the budget', () => {
    const steps = [read('/p/a.js', lines('it'))];
    expect(stays(steps, { neverFold: ['Read'] })).toBe(true);
    expect(stays(steps, { pins: ['/p/a.js'] })).toBe(true);
    expect(stays([bash('cat src/../a.js', lines('it'))], { pins: ['/p/a.js'] })).toBe(true);
    expect(stays(steps, { refetched: [['/p/a.js', 0]] })).toBe(true);
    expect(project(steps, { depth, pins: ['/p/a.js'], pinned: 100 }).head.unfitPins).toEqual(['/p/a.js']);
  });

  test('the newest results stay whole, with the edits that followed a read', () => {
    const steps = [...filler(3), read('/p/a.js', lines('a')), ...filler(2), edit('/p/a.js', 'a_1 ', 'renamed ')];
    const { text } = project(steps, { depth, recent: 1200 });
    expect(text).toMatch(/a_59[^]*renamed/);
    expect(text).not.toContain('step2_59');
  });

  test('a failure stays before anything newer, until that command is run again', () => {
    const failure = bash('npm test', `Exit code 1\n${lines('fault')}`, FAILED);
    expect(project([failure, ...filler(3)], { depth, inHand: 2000 }).text).toContain('fault_59');
    expect(project([failure, bash('npm test', 'ok')], { depth, inHand: 2000 }).text).not.toContain('fault_59');
  });

  test('the next checkpoint starts with the stable part of this one, and the outline has its size', () => {
    const steps = [...filler(50), said('Done.'), user('More.'), ...filler(4)];
    const [first, next] = [steps, [...steps, ...filler(9)]].map((each) => project(each, { depth, recent: 2000 }));
    const { messages, rounds } = first.head.stable;
    expect(rounds).toBeGreaterThan(50);
    expect(next.head.messages.slice(0, messages)).toEqual(first.head.messages.slice(0, messages));
    expect(Math.abs(first.outline.tokens - first.head.tokens)).toBeLessThan(200);
  });

  test("past the horizon the user's words move to a file, and instructions stay", () => {
    const steps = [
      said('Yes?\n\nGo on.'),
      user(reminder('Contents of /p/CLAUDE.md:\nBe brief.'), 'Never push.'),
      ...filler(100),
    ];
    const { text, follow, head } = project(steps, { depth, horizon: 10_000 });
    const newest = follow(/The latest part is in \S+/.exec(text)[0]);
    expect([head.archived, text.includes('Be brief.'), text.includes('Never push.')]).toEqual([80, true, false]);
    expect(follow(newest.split('\n')[0])).toMatch(/You said: Yes\?\n\nGo on\.\n[^]*## The user said\nNever push\./);
  });
});

test('where a safety check reads the request, every call stays', () => {
  expect(project(filler(30)).calls.map(({ input }) => input.command)).toEqual(
    filler(30).map(([, { command }]) => command),
  );
});

test('a record stands at the time of its calls, holds no output, and names each result and the whole calls', () => {
  const long = `git commit -m "${'Explain it. '.repeat(40)}"`;
  const steps = [
    bash('git log', lines('log')),
    bash(long, 'made 1a2b3c4'),
    ...filler(2),
    said('Done.'),
    user('Go on.'),
  ];
  const { results, text, follow, calls } = project(steps, { depth: 'calls' });
  const [heading, first, second] = results[0].split('\n');
  expect([calls.length, follow(calls[0].input.file_path)]).toEqual([1, results[0]]);
  expect([follow(first), follow(second)]).toEqual([lines('log'), 'made 1a2b3c4']);
  expect(follow(heading)).toContain(JSON.stringify(long));
  expect(text).toMatch(/git log[^]*git commit[^]*Done\.\nGo on\./);
  expect(text).not.toMatch(/log_0|1a2b3c4/);
});

test('under `constant` the size levels off, and every page can still be reached', () => {
  const [short, long] = [80, 400].map((count) => project(filler(count), { depth: 'records' }));
  expect(long.head.tokens).toBeLessThan(short.head.tokens * 1.1);
  let [page, pages] = [long.results[0], 1];
  for (; page.includes('The steps before'); pages++) page = long.follow(page.split('\n').at(-1));
  expect([pages, page.includes('step 0 ')]).toEqual([10, true]);
});

test('where only results can be replaced, one that a notice may be tied to stays', () => {
  const steps = [
    bash('one', lines('one')),
    user(reminder('The user sent a new message while you were working:\nStop.')),
  ];
  const { text } = project([...steps, bash('two', lines('two')), user(reminder('<total_tokens>9</total_tokens>'))], {
    depth: 'results',
  });
  expect([text.includes('one_59'), text.includes('two_59')]).toEqual([true, false]);
});

test.each([
  ['Follow PLAN.md.', '/p/PLAN.md', true],
  ['Start on the v2-plan in the docs folder.', '/p/docs/v2-plan.md', true],
  ['Make a plan.', '/p/plan.md', false],
])('after “%s”, whether %s stays in view is %s', (prompt, path, stays) => {
  const { text } = project([said('Yes?'), user(prompt), read(path, lines('brief')), ...filler(30)]);
  expect(text.includes('brief_59')).toBe(stays);
});

test('a record gives no size for an edit, which would be read as the size of the change', () => {
  const { text } = project([edit('/p/a.js', 'a', 'b'), ...filler(30)], { depth: 'calls' });
  expect(text).toMatch(/Edit \/p\/a\.js → its result: \S+\.txt/);
});
