// What a checkpoint of the mod's keeps of the real client's history, and what the agent is told after one.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { answer, bash, call, delegate, edit, handBack, read, together } from '../../electron/lab/mock/steps.ts';
import { source } from '../support/chores.ts';
import { writeFiles } from '../support/folders.ts';
import { connected, PROMPT, sizeOf } from '../support/mod.ts';
import { pathsNamed, textIn, thinkingIn } from '../support/shown.ts';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

test('all that rides on a row survives: a notice, a skill, an image, a report, and a message that starts no turn', async () => {
  const mod = await connected();
  const { project } = mod.sandbox;
  writeFiles(project, {
    'api/CLAUDE.md': 'Never break the API.',
    'api/routes.js': source('routes', 4000),
    '.claude/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: Tidies.\n---\nKeep the exports in order.\n',
  });
  const silence = { thinking: 60 };
  const turnEnded = Promise.withResolvers<void>();
  mod.book.cueSubagent([
    { ...bash('ls'), fault: { kind: 'stall', until: turnEnded.promise } },
    handBack('Row 7 differs.'),
  ]);
  mod.book.cue([
    delegate('Check', 'Check the totals.', 'background'),
    together(read(`${project}/api/routes.js`), call('Skill', { skill: 'tidy' })),
    ...mod.work.slice(0, -1),
    // The report then has no row to ride on but one of thinking.
    silence,
    () => (setTimeout(() => turnEnded.resolve(), 500), silence),
    answer('All are read.'),
  ]);
  const client = mod.headless();
  const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PIXEL } };
  await client.ask([image, { type: 'text', text: PROMPT }]);
  const before = mod.last();

  await client.ask('/plateau-checkpoint');
  client.mention('Leave the database alone.');
  await client.compacted(1);
  await client.ask('What is left?');
  await client.close();

  const after = JSON.stringify(mod.last().messages);
  const riders = [
    'Never break the API.',
    'Keep the exports in order.',
    PIXEL,
    'Row 7 differs.',
    'Leave the database alone.',
  ];
  expect(riders.filter((rider) => !after.includes(rider))).toEqual([]);
  expect([mod.api.refusals(), thinkingIn(mod.last()), mod.incidents]).toEqual([[], [], []]);
  expect(sizeOf(mod.last())).toBeLessThan(sizeOf(before) / 2);
});

test('a file that changes before or after the checkpoint is reported once, by its name alone', async () => {
  const mod = await connected();
  const [early, late, untouched] = [0, 1, 2].map((n) => join(mod.sandbox.project, `module${n}.js`));
  mod.book.cue([...mod.work.slice(0, -1), edit(early, '// module0.js', '// first'), answer('Edited.')]);
  const client = mod.headless();
  await client.ask(PROMPT);

  writeFileSync(early, 'const secret = 1;\n');
  await client.checkpoint();
  writeFileSync(late, 'const secret = 2;\n');
  mod.book.cue([bash(`echo >> ${untouched}`), answer('Done.')]);
  await client.ask('Go on.');
  await client.ask('And now?');

  const told = (body) =>
    [...textIn(body).matchAll(/(\S+) has changed on disk/g)].map(([, path]) => basename(path)).sort();
  const [atPrompt, afterCommand, later] = mod
    .turns()
    .slice(-3)
    .map(({ body }) => told(body));
  expect(atPrompt).toEqual(['module0.js', 'module1.js']);
  expect([afterCommand, later]).toEqual(Array(2).fill(['module0.js', 'module1.js', 'module2.js']));
  expect(textIn(mod.last())).not.toContain('secret =');
});

test("a fork gets files of its own, which outlast its parent's", async () => {
  const mod = await connected();
  mod.book.cue(mod.work);
  const parent = mod.headless();
  await parent.ask(PROMPT);
  await parent.checkpoint();
  await parent.ask('What is left?');
  await parent.close();
  const named = pathsNamed(mod.last(), mod.sandbox.configDir).filter((path) => path.includes('/plateau/'));
  const texts = named.map((path) => readFileSync(path, 'utf8'));

  const { sessionId } = await mod.claude('Try another way.', ['--resume', parent.sessionId, '--fork-session']);
  const first = textIn(mod.last());
  rmSync(mod.transcriptOf(parent.sessionId).replace('.jsonl', ''), { recursive: true });
  await mod.claude('And now?', ['--resume', sessionId]);

  const folder = mod.transcriptOf(sessionId).replace('.jsonl', '/plateau/');
  expect([first, textIn(mod.last())].map((text) => text.split(folder).length - 1)).toEqual([1, 1]);
  expect(readdirSync(folder).length).toBeGreaterThan(3);
  expect(named.map((path) => readFileSync(folder + basename(path), 'utf8'))).toEqual(texts);
});

test('a change of model brings a checkpoint, since the cache is lost anyway', async () => {
  const mod = await connected();
  mod.book.cue(mod.work);
  const client = mod.headless();
  await client.ask(PROMPT);
  const before = mod.last();

  await client.ask('/model sonnet');
  await client.compacted(1);
  await client.ask('What is left?');

  expect(sizeOf(mod.last())).toBeLessThan(sizeOf(before) / 2);
  await expect
    .poll(() => mod.cuts())
    .toMatchObject([{ model: 'claude-sonnet-5-6', decision: { reason: 'cold-cache' } }]);
});
