// The real client under caps: with the mod alone, and with the mod beside the proxy.
import { readOnce } from '../../electron/store/reader.ts';
import { readTurnsOnTrial } from '../../electron/store/turns.ts';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ownSettingsFor } from '../../electron/clients/claude/connection/cap-carrier.ts';
import { cliCommand } from '../../electron/install/installation.ts';
import { answer, bash, call, edit, handBack, together } from '../../electron/lab/mock/steps.ts';
import { capsApi } from '../../shared/api/caps.ts';
import { trialApi } from '../../shared/api/trial.ts';
import { NO_CAPS } from '../../shared/caps.ts';
import { claudeArguments, createSandbox, runClaude, runIn } from '../support/claude.ts';
import { thinkingIn } from '../support/shown.ts';
import { startStage } from '../support/stage.ts';
import { openTerminal } from '../support/terminal.ts';

const CAPS = [
  '--effort',
  'medium',
  '--subagent-effort',
  'low',
  '--explore-model',
  'haiku',
  '--subagent-model',
  'sonnet',
];
const agentFile = (name, more = '') => `---\nname: ${name}\ndescription: Works.\n${more}---\nWork.`;
const AGENTS = {
  '.claude/agents/plain.md': agentFile('plain'),
  '.claude/agents/choosy.md': agentFile('choosy', 'model: opus\n'),
};

const launch = (subagent_type, more = {}) =>
  call('Agent', {
    description: 'Look',
    prompt: `Task of ${subagent_type}.`,
    subagent_type,
    run_in_background: false,
    ...more,
  });
const effortOf = (body) => (body.messages.findLast(({ output_config }) => output_config) ?? body).output_config?.effort;

async function staged(options = {}) {
  const [stage, sandbox] = [await startStage(options), createSandbox(AGENTS)];
  const [program, ...rest] = cliCommand();
  const turns = () => stage.api.calls().filter(({ body }) => body.tools?.length);
  return {
    ...stage,
    sandbox,
    turns,
    plateau: (command, ...args) => runIn(sandbox, program, [...rest, command, '--data-dir', stage.dataDir, ...args]),
    main: () => turns().findLast(({ headers }) => !headers['x-claude-code-agent-id']).body,
    sentFor(task) {
      const own = turns().filter(({ body }) => JSON.stringify(body.messages[0]).includes(`Task of ${task}.`));
      return [...new Set(own.map(({ body }) => `${body.model.split('-')[1]} ${effortOf(body)}`))].join();
    },
  };
}

test.each(['mod', 'proxy'])(
  'via the %s, on a plan in auto mode, caps keep the history valid and no launch is refused',
  async (via) => {
    const stage = await staged({ plan: () => ({ fiveHour: 0.01, week: 0.01 }) });
    await stage.plateau('connect', '--via', via, '--yes');
    expect((await stage.plateau('cap', '--explore-model', 'opus', '--yes')).code).toBe(0);
    const baseUrl = via === 'mod' ? stage.api.url : stage.url;
    const terminal = await openTerminal(stage.sandbox, {
      baseUrl,
      login: 'plan',
      args: ['--model', 'opus', '--effort', 'xhigh'],
    });
    async function ask(prompt, steps = []) {
      stage.book.cue([...steps, answer(`Answered ${prompt}.`)]);
      await terminal.ask(`Do ${prompt}`, `Answered ${prompt}.`);
      return effortOf(stage.main());
    }
    expect(await ask('one', [bash('pwd')])).toBe('xhigh');
    const before = stage.main();

    await stage.plateau('cap', ...CAPS);
    const kinds = ['Explore', 'general-purpose', 'plain', 'choosy', 'claude'];
    for (const kind of kinds) stage.book.cueTask(`Task of ${kind}.`, [bash('pwd'), handBack('Seen.')]);
    const launches = kinds.map((kind) => launch(kind, kind === 'claude' ? { model: 'opus' } : {}));
    expect(await ask('two', [bash('pwd'), together(...launches)])).toBe('medium');
    await terminal.shows(/(Agent "Look" finished.*){5}/s);
    // Their reports may come within the prompt's turn, or start turns of their own.
    await terminal.shows(/(Message from @.*){5}● (Done|Answered two)\./s);
    await expect.poll(terminal.screen).not.toMatch('esc to interrupt');
    expect(kinds.map((kind) => stage.sentFor(kind))).toEqual([
      'haiku low',
      'sonnet low',
      'sonnet low',
      'opus low',
      'opus low',
    ]);
    await terminal.shows('capped: effort xhigh → medium, subagents at low, Explore on Haiku');

    await terminal.type('/plateau-uncap');
    await terminal.shows('lifted for your next prompt');
    expect([await ask('three'), await ask('four')]).toEqual(['xhigh', 'medium']);
    await terminal.type('/plateau-uncap session');
    await terminal.shows('lifted for this session');
    expect([await ask('five'), await ask('six')]).toEqual(['xhigh', 'xhigh']);

    const after = stage.main();
    const bare = (value) => JSON.stringify(value, (key, each) => (key === 'cache_control' ? undefined : each));
    expect(bare([after.model, after.tools, after.messages[0]])).toBe(
      bare([before.model, before.tools, before.messages[0]]),
    );
    expect(thinkingIn(after)).toEqual(expect.arrayContaining(thinkingIn(before)));
    expect([stage.api.refusals(), stage.incidents]).toEqual([[], []]);
    expect(bare(after.messages)).not.toContain('"is_error":true');
    const counted = () => stage.ledger.filter(({ kind }) => kind === 'turn');
    await expect.poll(() => counted().length).toBe(stage.turns().length);
    expect(counted().filter(({ cacheMiss }) => cacheMiss)).toEqual([]);
    const { savings } = await stage.control().call(capsApi.session, { sessionId: counted()[0].sessionId });
    expect(savings).toMatchObject([{ currency: 'plan', prompts: 2, subagents: 5 }]);
  },
);

test('under `run` a cap brings the mod along, and the trial counts a failed edit', async () => {
  const stage = await staged({ settings: { trial: true } });
  await stage.plateau('cap', '--effort', 'low');
  stage.book.cue([edit(join(stage.sandbox.project, 'missing'), 'a', 'b'), answer('Done.')]);
  await stage.plateau('run', '--', ...claudeArguments({ prompt: 'Go.' }));
  const [{ prompts }] = (await stage.control().call(trialApi.summary)).caps;
  expect(prompts).toEqual(effortOf(stage.main()) === 'low' ? { capped: 1, withheld: 0 } : { capped: 0, withheld: 1 });
  const [turn] = await readOnce(stage.dataDir, readTurnsOnTrial);
  expect(turn).toMatchObject({ calls: 2, failedEdits: 1, isInterrupted: false });
});

test('a stopped service is waited for while it starts, and one that cannot start costs no turn', async () => {
  const stage = await staged();
  await stage.plateau('connect', '--via', 'mod', '--yes');
  await stage.plateau('cap', '--effort', 'low');
  const [file, asked, up] = ['plateau-mod/plateau.json', 'asked', 'up'].map((name) => join(stage.dataDir, name));
  function claudeStartingBy(...startCommand) {
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), startCommand }));
    stage.book.cue([launch('Explore'), answer('Still here.')]);
    return runClaude(stage.sandbox, { prompt: 'Go.', baseUrl: stage.api.url });
  }
  let waiting: Promise<unknown>;
  await stage.restart(async () => {
    expect((await claudeStartingBy('/bin/false')).result).toBe('Still here.');
    expect(effortOf(stage.main())).toBe('medium');
    waiting = claudeStartingBy('/bin/sh', '-c', 'touch "$0"; until [ -e "$1" ]; do sleep 0.1; done', asked, up);
    await expect.poll(() => existsSync(asked), { timeout: 60_000 }).toBe(true);
  });
  writeFileSync(up, '');
  await waiting;
  expect(effortOf(stage.main())).toBe('low');
});

test("the client's own settings, which stand in where mods cannot run, do what the caps would", async () => {
  const stage = await staged();
  const settings = ownSettingsFor({ ...NO_CAPS, effort: 'medium', subagentEffort: 'low', subagentModel: 'sonnet' });
  writeFileSync(join(stage.sandbox.configDir, 'settings.json'), settings);
  stage.book.cue([launch('general-purpose'), answer('Done.')]);
  await runClaude(stage.sandbox, { prompt: 'Go.', baseUrl: stage.api.url, args: ['--effort', 'xhigh'] });
  expect([effortOf(stage.main()), stage.sentFor('general-purpose')]).toEqual(['medium', 'sonnet low']);
});
