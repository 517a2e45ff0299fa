// Real commands on a real folder, through the whole service. Whatever a checkpoint then shows of tool output is in its
// original place or equals the disk, and whatever it leaves out can be read back byte for byte.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { reminder } from '../../electron/clients/claude/dialect/notices.ts';
import { textOf } from '../../electron/core/history/wire.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { fuzzRuns } from '../support/fuzz.ts';
import { bash, edit, FAILED, lines, read } from '../support/heads.ts';
import { messagesOf, numbered } from '../support/rounds.ts';
import { blocksIn, roundsIn, savedWithinReach } from '../support/shown.ts';
import { startStage } from '../support/stage.ts';

const NAMES = ['a.txt', 'b.txt', 'src/c.txt'];
const START = {
  ...Object.fromEntries(NAMES.map((name, index) => [name, `first — é\nsecond\nthird\n${lines(`f${index}`, 40)}\n`])),
  'tools/generate.sh': 'echo generated >> "$1"; seq 300\n',
};
const COMMANDS = [
  'echo more >> FILE',
  'sed -i.old s/second/2nd/ FILE',
  'sh tools/generate.sh FILE',
  'rm FILE',
  'mv FILE OTHER',
  'cp OTHER FILE',
  'ln -sf FILE link.txt; echo linked >> link.txt',
  '(cd src && echo moved >> c.txt)',
  'cat FILE',
  'cat FILE missing.txt',
  'sed -n 2,30p FILE',
  'grep -n compute FILE OTHER',
];

const name = fc.constantFrom(...NAMES);
const kind = fc.constantFrom('read', 'read', 'read', 'edit', 'edit', 'user', 'prompt', 'report', ...COMMANDS);
const session = fc.record({
  steps: fc.array(fc.record({ kind, file: name, other: name }), { minLength: 4, maxLength: 30, size: 'max' }),
  isAutoMode: fc.boolean(),
  strategy: fc.constantFrom('project', 'constant'),
  tokens: fc.constantFrom(0, 1500, 6000),
});

function perform(folder, { kind, file, other }, index): any[] {
  const path = join(folder, file);
  if (kind === 'report') return [['Agent', { prompt: 'Look.' }, lines(`report${index}`)]];
  if (kind === 'prompt')
    return [
      { role: 'assistant', content: `Answer ${index}.` },
      { role: 'user', content: `Prompt ${index}.` },
    ];
  if (COMMANDS.includes(kind)) {
    const command = kind.replaceAll('FILE', file).replaceAll('OTHER', other);
    const ran = spawnSync('/bin/sh', ['-c', command], {
      cwd: folder,
      env: { PATH: '/usr/bin:/bin' },
      encoding: 'utf8',
    });
    const output = (ran.stdout + ran.stderr).trimEnd();
    return [ran.status === 0 ? bash(command, output) : bash(command, `Exit code ${ran.status}\n${output}`, FAILED)];
  }
  if (!existsSync(path)) return [];
  const text = readFileSync(path, 'utf8');
  if (kind === 'read') return [read(path, text)];
  writeFileSync(path, text.replace('third', `third, changed in step ${index}`));
  // The user's own editor leaves no trace in the conversation.
  return kind === 'edit' ? [edit(path, 'third', `third, changed in step ${index}`)] : [];
}

/** The names of the files that a record gives for its calls, those of the pages before it first. */
function resultsListedIn(path: string): string[] {
  const [text, folder] = [readFileSync(path, 'utf8'), dirname(path)];
  const earlier = /are listed in (\S+) \.$/.exec(text)?.[1];
  const own = [...text.matchAll(/ →.*: (\S+)$/gm)].map(([, file]) => join(folder, file));
  return [...(earlier ? resultsListedIn(join(folder, earlier)) : []), ...own];
}

test('what a checkpoint shows is in its place or on the disk, and what it folds can be read back', async () => {
  const policy: any = {};
  const stage = await startStage({ policy });
  const seen = { inPlace: 0, stubs: 0, inRecord: 0, world: 0 };
  const property = fc.asyncProperty(session, async ({ steps, isAutoMode, strategy, tokens }) => {
    const folder = throwawayFolder();
    writeFiles(folder, START);
    Object.assign(policy, { strategy, worldBudget: { tokens, adaptive: true } });
    const calls = [
      ...NAMES.map((each) => read(join(folder, each), START[each])),
      ...steps.flatMap((each, index) => perform(folder, each, index)),
    ];
    const messages = messagesOf(...calls, { role: 'assistant', content: 'Done.' }, { role: 'user', content: 'Go on.' });
    messages[0] = { role: 'user', content: `${reminder(`Primary working directory: ${folder}`)}` };
    const tools = ['Read', 'Edit', 'Bash', 'Agent'].map((tool) => ({ name: tool, input_schema: { type: 'object' } }));
    const request: any = {
      model: 'claude-opus-5-6',
      max_tokens: 99,
      tools,
      messages,
      safeguards: isAutoMode ? [] : undefined,
    };
    const headers = { 'x-api-key': 'dummy', 'anthropic-version': '2023-06-01', 'x-claude-code-session-id': folder };
    const reply = await fetch(`${stage.url}/v1/messages`, { method: 'POST', headers, body: JSON.stringify(request) });
    expect([reply.status, (await reply.json()).error, stage.ledger.at(-1).decision.action]).toEqual([
      200,
      undefined,
      'cut',
    ]);

    // Following each stub and record, and leaving out the world, has to give the history again, in its order.
    const sent = stage.last();
    const callOf = (id) => blocksIn(sent).find((block) => block.id === id);
    const retold = blocksIn(sent).flatMap((block) => {
      const text = textOf(block);
      if (block.type !== 'tool_result') return block.type === 'text' && !text.includes('Plateau,') ? text : [];
      const path = callOf(block.tool_use_id).input.file_path as string;
      if (!block.tool_use_id.startsWith('toolu_plateau_')) {
        const saved = /^\[Plateau left out .*?saved in (\S+) /.exec(text)?.[1];
        seen[saved ? 'stubs' : 'inPlace']++;
        return saved ? readFileSync(saved, 'utf8') : text;
      }
      const isRecord = path.startsWith(stage.saved);
      seen[isRecord ? 'inRecord' : 'world']++;
      const onDisk = readFileSync(path, 'utf8');
      if (isRecord) expect(text).toBe(onDisk);
      else expect([numbered(onDisk), numbered(onDisk.trimEnd())]).toContain(text);
      return isRecord ? resultsListedIn(path).map((file) => readFileSync(file, 'utf8')) : [];
    });
    expect(retold).toEqual(blocksIn(request).flatMap((block) => (block.type === 'tool_use' ? [] : textOf(block))));
    if (isAutoMode) expect(roundsIn(sent).filter(({ inserted }) => !inserted)).toHaveLength(roundsIn(request).length);
    expect(() => savedWithinReach(sent, stage.saved)).not.toThrow();
  });
  await fc.assert(property, { seed: 12, numRuns: fuzzRuns(80) });
  expect([stage.incidents, Math.min(...Object.values(seen)) > 30]).toEqual([[], true]);
});
