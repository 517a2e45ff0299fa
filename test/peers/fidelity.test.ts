// What the agent is shown must be exact, and what is left out must be marked and within its reach.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { answer, bash, delegate, edit, read, write } from '../../electron/lab/mock/steps.ts';
import { numbered } from '../../electron/lab/mock/workspace.ts';
import { lookAt, noisyBuild, readAll, source, sources } from '../support/chores.ts';
import {
  fileAsShown,
  lastOutput,
  pathsNamed,
  roundsIn,
  savedWithinReach,
  textIn,
  unnumbered,
} from '../support/shown.ts';
import { MODELS, startStage } from '../support/stage.ts';

const filler = sources('filler', 8, 4000);
const printing = (content: string) => ({ Bash: () => ({ content }) });

describe.each(MODELS)('on %s', (model) => {
  const PYTHON = `def f(x):\r\n\tif x:  \r\n\t\treturn  1\r\n\r\n\r\n\r\n${'\tpass\r\n'.repeat(60)}\t# the end`;
  const LISTING = Array.from(
    { length: 30 },
    (_, n) => `-rw-r--r--  1 me  staff  ${n * 97} Dec 25 11:31 f${n}.txt`,
  ).join('\n');
  const MATCHES = Array.from({ length: 12 }, (_, n) => `src/deep/folder/file${n % 3}.ts:${n}:  retry();`).join('\n');

  test.each([
    ['wc -l a.py && sed -n 1,60p a.py', `66 a.py\n${PYTHON}`],
    ['cd src; cat a.py | head -70', PYTHON],
    ['git show HEAD:a.py', PYTHON],
    ['ls -la', `total 8\n${LISTING}`],
    ['grep -rn retry src', MATCHES],
  ])('the output of `%s` arrives exact', async (command, output) => {
    const stage = await startStage();
    await stage.turn(stage.client({ model, tools: printing(output) }), 'Look.', [bash(command)]);
    expect(lastOutput(stage.last())).toBe(output);
  });

  test('lines dropped from a log are marked where they stood, with their count', async () => {
    const stage = await startStage();
    await stage.turn(stage.client({ model, tools: printing(noisyBuild()) }), 'Build.', [bash('make build')]);
    expect(lastOutput(stage.last())).toMatch(
      /^Build started\nwaiting for .*\b(199|200)\b.*\nBuild finished with 1 warning/s,
    );
  });

  test.each(['constant', 'project'])(
    'under %s, a file above the budget is read again once at most, however often it is edited',
    async (strategy) => {
      const stage = await startStage({ settings: { strategy, ceiling: 50_000 } });
      const passing = sources('passing', 36, 4000);
      const client = stage.client({ model, files: { ...passing, 'large.js': source('large', 20_000) } });
      const path = '/work/app/large.js';
      const others = readAll('/work/app', passing);
      await stage.turn(client, 'Study it.', [read(path), answer('Studied.')]);

      for (let visit = 1; visit <= 6; visit++) {
        await stage.turn(
          client,
          `Edit line ${visit}.`,
          (function* () {
            let request;
            for (const step of others.splice(0, 6)) request = yield step;
            const line = (yield* lookAt(request, path)).split('\n')[visit];
            yield edit(path, line, `${line} // seen`);
          })(),
        );
      }

      expect(client.files.get(path).match(/seen/g)).toHaveLength(6);
      expect(stage.cuts().length).toBeGreaterThan(3);
      const reads = roundsIn(client.body()).filter(({ name, input }) => name === 'Read' && input.file_path === path);
      expect(reads.length).toBeLessThanOrEqual(2);
    },
  );

  test.each([
    ['in full', undefined],
    ['as unchanged', 'Wasted call — file unchanged since your last Read. Refer to that earlier tool_result instead.'],
    ['as unchanged, in newer words', 'File unchanged since last read.'],
    ['as in context', '<system-reminder>This file is already in your context</system-reminder>'],
  ])('a folded file comes back whole when the client answers its re-read %s', async (_how, stub) => {
    const stage = await startStage({ settings: { strategy: 'constant' } });
    const text = `${source('wanted', 15_000)}${'repeat();\n'.repeat(50)}`;
    const client = stage.client({ model, files: { ...filler, 'wanted.js': text } });
    const path = '/work/app/wanted.js';
    await stage.turn(client, 'Read.', [read(path), ...readAll('/work/app', filler), answer('Read.')]);
    expect(fileAsShown(stage.last(), path)).toBeUndefined();

    if (stub) client.options.tools.Read = () => ({ content: stub });
    await stage.turn(client, 'Again.', [read(path), answer('Read.')]);

    expect(unnumbered(lastOutput(stage.last()))).toBe(text);
  });

  test('a folded range comes back when its re-read is answered as unchanged, and is still there a checkpoint later', async () => {
    const stage = await startStage({ settings: { strategy: 'constant' } });
    const text = source('wanted', 15_000);
    const client = stage.client({ model, files: { ...filler, 'wanted.js': text } });
    const readRange = read('wanted.js', { offset: 200, limit: 400 });
    await stage.turn(client, 'Read.', [readRange, ...readAll('/work/app', filler), answer('Read.')]);

    client.options.tools.Read = () => ({ content: 'File unchanged since last read.' });
    await stage.turn(client, 'Again.', [readRange, bash('true'), answer('Read.')]);

    for (const { body } of stage.api.calls().slice(-2)) expect(textIn(body)).toContain(numbered(text, 200, 400));
  });

  test.each([
    ['it is asked for again and the client says that it is unchanged', 'compress', [read('wanted.js')]],
    ['a checkpoint folds the read that it points to', 'constant', []],
  ])('a shortened re-read comes back whole when %s', async (_when, strategy, steps) => {
    const stage = await startStage({ settings: { strategy: 'compress' } });
    const client = stage.client({ model, files: { 'wanted.js': source('wanted', 6000) } });
    stage.book.cue([read('wanted.js'), edit('wanted.js', 'v90 ', 'renamed '), read('wanted.js'), answer('Lost.')]);
    client.type('Rename it.');
    for (let round = 0; round < 3; round++) await client.step();
    const text = client.files.get('/work/app/wanted.js');
    await client.post('/v1/messages', JSON.stringify(client.body()));
    expect(lastOutput(stage.last())).toMatch(/are exactly lines[^]*renamed[^]*are exactly lines/);

    stage.book.cue([...steps, answer('Read.')]);
    client.options.tools.Read = () => ({ content: 'File unchanged since last read.' });
    await stage.configure({ strategy });
    await client.finishTurn();

    expect(unnumbered(lastOutput(stage.last()))).toBe(text);
  });

  test('a checkpoint names each file that it left out, and says how to see it', async () => {
    const stage = await startStage({ settings: { strategy: 'constant' } });
    await stage.turn(stage.client({ model, files: filler }), 'Read.', [
      ...readAll('/work/app', filler),
      answer('Read.'),
    ]);

    const hidden = Object.keys(filler).filter((name) => !fileAsShown(stage.last(), `/work/app/${name}`));
    expect(hidden).not.toEqual([]);
    for (const name of hidden) expect(textIn(stage.last())).toContain(name);
    expect(textIn(stage.last())).toMatch(/read a file again before you edit lines that you cannot see/);
  });

  test('a report, and the output of a command that changed something, are kept or saved where the agent can read them', async () => {
    const stage = await startStage({ settings: { strategy: 'constant' } });
    const [report, migration] = [source('report', 14_000), source('migration', 9000)];
    const client = stage.client({ model, files: filler, tools: printing(migration) });
    stage.book.cueSubagent([answer(report)]);
    const steps = [delegate('Study', 'Study it.'), bash('./migrate --apply'), ...readAll('/work/app', filler)];
    await stage.turn(client, 'Migrate.', [...steps, answer('Migrated.')]);

    const paths = pathsNamed(stage.last(), stage.saved);
    const withinReach = [textIn(stage.last()), ...savedWithinReach(stage.last(), stage.saved).values()].join('\n');
    expect([report, migration].map((text) => withinReach.includes(text.trimEnd()))).toEqual([true, true]);
    expect(textIn(stage.last())).toContain('./migrate --apply');

    await stage.turn(client, 'Show me.', [read(paths[0])]);
    expect(lastOutput(stage.last())).toBe(numbered(readFileSync(paths[0], 'utf8')));
  });

  test('no call is shown shortened', async () => {
    const stage = await startStage({ settings: { strategy: 'constant' } });
    const client = stage.client({ model, files: filler });
    const steps = [write('/work/app/new.js', source('new', 3000)), bash(`cat > x.js <<'END'\n${source('x', 2000)}END`)];
    await stage.turn(client, 'Write.', [...steps, ...readAll('/work/app', filler), answer('Written.')]);

    const made = roundsIn(client.body()).map(({ input }) => input);
    const shown = stage.api.calls().flatMap(({ body }) => roundsIn(body));
    for (const { name, input } of shown) if (name === 'Write' || name === 'Bash') expect(made).toContainEqual(input);
    expect(shown.some(({ name }) => name === 'Write')).toBe(true);
  });

  test.each([
    "sed -i 's/one/two/' small.txt",
    'echo more >> /work/app/small.txt',
    'git checkout -- .',
    'npx prettier --write .',
  ])('after `%s`, a copy of a file is not passed off as current', async (command) => {
    const stage = await startStage({ settings: { strategy: 'constant' } });
    const client = stage.client({ model, files: { ...filler, 'small.txt': 'one\n' } });
    const steps = [read('/work/app/small.txt'), bash(command), ...readAll('/work/app', filler).slice(0, 5)];
    await stage.turn(client, 'Change it.', [...steps, answer('Changed.')]);

    const copies = roundsIn(stage.last()).filter(({ input }) => input.file_path === '/work/app/small.txt');
    expect(copies.filter(({ inserted }) => inserted)).toEqual([]);
    const text = textIn(stage.last());
    expect(text.lastIndexOf('1\tone')).toBeLessThan(text.indexOf(command));
  });
});
