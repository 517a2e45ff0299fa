// Breaks of the cache, planted in one session of the real client, and named from each record that Plateau may have of it.
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { consult } from '../../electron/analysis/advice/advise.ts';
import { answer, bash } from '../../electron/lab/mock/steps.ts';
import { withReader } from '../../electron/store/reader.ts';
import { createSandbox, runClaude } from '../support/claude.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { startStage } from '../support/stage.ts';

const TWO_HOURS = 2 * 3_600_000;
const warehouse = {
  command: process.execPath,
  args: [join(import.meta.dirname, '../connection/many-tools-server.ts')],
};

test('a change of model, of effort and of tools is each given its true cause, and an expiry is no break', async () => {
  const sandbox = createSandbox({ 'stock.txt': 'a box of nails\n'.repeat(1500), 'CLAUDE.md': 'Be brief.\n' });
  const stage = await startStage({ settings: { strategy: 'off' } });
  let args = [];
  /** Goes on with the session, with more arguments. Gives what that prompt's first call wrote to the cache. */
  async function prompt(more = [], steps = []) {
    args = [...args, ...more];
    const first = stage.api.calls().length;
    stage.book.cue([...steps, answer('Done.')]);
    // With tool search, this client adds a server's tools at the end, and breaks nothing.
    const env = { ENABLE_TOOL_SEARCH: 'false' };
    expect((await runClaude(sandbox, { prompt: 'Go on.', baseUrl: stage.url, args, env })).result).toBe('Done.');
    return stage.api.calls()[first].usage.cacheWrite5m;
  }

  await prompt(['--model', 'sonnet'], [bash('sort stock.txt')]);
  const written = [await prompt(['--continue', '--model', 'claude-opus-4-8'])];
  writeFiles(sandbox.project, { 'CLAUDE.md': 'Be thorough.\n' });
  await prompt();
  written.push(await prompt(['--effort', 'low']));
  // The proxy has to know the last request's tools from its store.
  await stage.restart();
  await prompt(['--mcp-config', JSON.stringify({ mcpServers: { warehouse } })]);
  written.push(await prompt(['--disallowedTools', 'Write']));
  const pausedAt = new Date().toISOString();
  stage.wait(TWO_HOURS);
  expect(await prompt(['--effort', 'high'])).toBeGreaterThan(20_000);
  await stage.restart();

  // The client's clock did not see the pause.
  const folder = join(sandbox.configDir, 'projects');
  const [name] = fs.readdirSync(folder, { recursive: true }).filter((each) => each.endsWith('.jsonl'));
  const later = (time) => (time > pausedAt ? new Date(Date.parse(time) + TWO_HOURS).toISOString() : time);
  const transcript = fs.readFileSync(join(folder, name), 'utf8').replaceAll(/(?<="timestamp":")[^"]+/g, later);
  writeFiles(folder, { [name]: transcript });

  const records = {
    transcript: [sandbox.env, throwawayFolder()],
    ledger: [createSandbox().env, stage.dataDir],
    both: [sandbox.env, stage.dataDir],
  };
  for (const [record, [env, dataDir]] of Object.entries(records)) {
    const scope = { env, project: null, closedFolders: [] };
    const { report } = await withReader(dataDir, (ledger) =>
      consult({ scope, ledger, currency: 'list', now: Date.now() }),
    );
    const breaks = report.cacheBreaks
      .flatMap(({ cause, breaks: own }) => own.map((each) => ({ cause, ...each })))
      .sort((a, b) => a.at - b.at);
    expect(
      breaks.map(({ cause, detail }) => [cause, detail]),
      record,
    ).toEqual([
      ['model', 'Sonnet 5.6 to Opus 4.8'],
      ['effort', 'high to low'],
      ['mcp', 'warehouse'],
      ['tools', 'Write'],
    ]);
    // Nearly all that those calls wrote had been sent before.
    const [model, effort, , tools] = breaks;
    for (const [index, { tokens }] of [model, effort, tools].entries())
      expect(tokens / written[index], record).toBeCloseTo(1, 1);
    const partOf = (id) => report.breakdown.parts.find((part) => part.id === id).cost;
    expect(
      breaks.reduce((total, { cost }) => total + cost, 0),
      record,
    ).toBeCloseTo(partOf('model') + partOf('other'), 9);
    expect(partOf('pause'), record).toBeGreaterThan(0);
    expect(
      report.costliest.map((each) => each.name),
      record,
    ).toEqual(record === 'ledger' ? [] : ['sort']);
  }
});
