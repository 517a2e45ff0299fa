// What broke the cache, and what cost most, by the signs that older clients leave and by what the proxy sees.
import { expect, test } from 'vitest';
import { consult } from '../../electron/analysis/advice/advise.ts';
import { describeReport } from '../../electron/commands/advise/text.ts';
import { read } from '../../electron/lab/mock/steps.ts';
import { withReader } from '../../electron/store/reader.ts';
import { adviceApi } from '../../shared/api/advice.ts';
import { throwawayFolder } from '../support/folders.ts';
import { bareEnv } from '../support/service.ts';
import { startStage } from '../support/stage.ts';
import { TranscriptWriter } from '../support/transcripts.ts';

async function reportOn(writer) {
  const paths = [throwawayFolder({ 'session.jsonl': writer.text() })];
  const scope = { env: bareEnv(), project: null, closedFolders: [] };
  const asked = { scope, paths, currency: 'list', now: Date.now() };
  return (await withReader(throwawayFolder(), (ledger) => consult({ ...asked, ledger }))).report;
}

const causesIn = ({ cacheBreaks }) => cacheBreaks.flatMap(({ cause, breaks }) => breaks.map(() => cause));
const command = (name) => (writer) => writer.user(`<command-name>/${name}</command-name>`);
const loadsTool = (writer) =>
  writer.user([
    { type: 'tool_result', tool_use_id: 'search', content: [{ type: 'tool_reference', tool_name: 'Monitor' }] },
  ]);
const clears = (writer) => writer.add({ type: 'system', subtype: 'microcompact_boundary' });
const nothing = (writer) => writer;

test.each([
  ['tool-search', loadsTool, undefined],
  ['tool-search', loadsTool, 'tools_changed'],
  ['system', loadsTool, 'system_changed'],
  ['tools', nothing, 'tools_changed'],
  ['cleared', clears, undefined],
  ['messages', nothing, 'messages_changed'],
  ['resumed', command('exit'), 'system_changed'],
  ['account', command('login'), undefined],
  ['unknown', nothing, 'unavailable'],
  // A sign explains only the call that follows it.
  ['unknown', (writer) => clears(writer).prompt('Meanwhile'), undefined],
])('an older transcript shows the cause %s (case %#)', async (cause, sign, type) => {
  const writer = sign(new TranscriptWriter().prompt('Survey', 3, 100))
    .loseCache()
    .prompt('Go on');
  if (type) writer.records.at(-1).message.diagnostics = { cache_miss_reason: { type } };
  expect(causesIn(await reportOn(writer.prompt('And then', 2)))).toEqual([cause]);
});

test('a change that broke nothing, a pause and a compaction are no breaks', async () => {
  const writer = clears(new TranscriptWriter().prompt('Survey', 3, 100))
    .prompt('Go on')
    .pause()
    .prompt('Back');
  writer.add({ type: 'system', subtype: 'compact_boundary' }).loseCache().prompt('Afresh');
  const report = await reportOn(writer);
  expect(report.cacheBreaks).toEqual([]);
  expect(describeReport(report)).toContain('Nothing broke the cache.');
});

test('a result costs what the same session costs more with it than without', async () => {
  const session = (lines) => {
    const writer = new TranscriptWriter().user('Build it');
    writer.reply({
      type: 'tool_use',
      id: 'one',
      name: 'Bash',
      input: { command: 'cd web && KEY=secret npm run build -- -v | tail' },
    });
    writer.user([{ type: 'tool_result', tool_use_id: 'one', content: 'compiled a module of the shop '.repeat(lines) }]);
    return writer.reply({ type: 'text', text: 'Built.' }).prompt('Go on', 20).pause().prompt('Back', 5);
  };
  const [large, none] = [await reportOn(session(1000)), await reportOn(session(0))];
  const costOf = ({ breakdown }) => breakdown.parts.reduce((total, { cost }) => total + cost, 0);
  expect(large.costliest).toMatchObject([{ kind: 'command', name: 'npm run build', times: 1 }]);
  expect(large.costliest[0].cost / (costOf(large) - costOf(none))).toBeCloseTo(1, 1);
  expect(describeReport(large)).toMatch(/Command: npm run build +1 +[\d.]+K +[\d.]+% +\$/);
});

test("the proxy names an edited instruction file and edited messages, and never Plateau's own checkpoint", async () => {
  const stage = await startStage({ settings: { strategy: 'off' } });
  const files = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => `/shop/${name}.txt`);
  const client = stage.client();
  for (const file of files) client.files.set(file, `a row of ${file}\n`.repeat(1500));
  const notice = (text) =>
    `<system-reminder>\nContents of /shop/CLAUDE.md (project instructions):\n\n${text}\n</system-reminder>`;
  await stage.turn(
    client,
    [notice('Be brief.'), 'Survey'].map((text) => ({ type: 'text', text })),
    files.map((file) => read(file)),
  );
  const edit = (from, to) => {
    const messages = JSON.parse(JSON.stringify(client.messages).replace(from, to));
    client.messages.splice(0, Infinity, ...messages.map((each) => withoutThinking(each)));
  };
  edit('Be brief.', 'Be terse.');
  await stage.turn(client, 'Go on');
  edit('a row of /shop/a.txt', 'cleared');
  await stage.turn(client, 'Go on');
  await stage.choose(client.sessionId, 'constant');
  await stage.turn(client, 'Go on');
  expect(stage.cuts()).not.toEqual([]);

  await stage.restart();
  const report = await stage.control().call(adviceApi.report, { project: null });
  expect(causesIn(report).sort()).toEqual(['instructions', 'messages']);
  expect(describeReport(report)).toMatch(
    /An instruction file changed: 1 break.*\n.*between sessions.*\n.*\n.*\/shop\/CLAUDE.md/,
  );
});

/** Thinking is bound to the history before it, so a client that edits its history leaves it out. */
function withoutThinking(message) {
  const { content } = message;
  return Array.isArray(content) ? { ...message, content: content.filter(({ type }) => type !== 'thinking') } : message;
}
