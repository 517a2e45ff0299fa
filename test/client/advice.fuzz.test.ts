// Each piece of advice, held to the real client: the same scripted work, done again after taking the advice, has to cost
// what the advice claimed. CI has one scene for each piece. `npm run fuzz` adds many mixes of settings.
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { consult } from '../../electron/analysis/advice/advise.ts';
import { claudeAdviser } from '../../electron/clients/claude/advice/adviser.ts';
import { workRatio } from '../../electron/clients/claude/advice/outcome.ts';
import { createPlaybook } from '../../electron/lab/mock/playbook.ts';
import { withReader } from '../../electron/store/reader.ts';
import { createSandbox, runClaude } from '../support/claude.ts';
import { writeFiles } from '../support/folders.ts';
import { fuzzRuns, seededDraws } from '../support/fuzz.ts';
import { mockApi } from '../support/mock.ts';
import { startStage } from '../support/stage.ts';
import { openTerminal } from '../support/terminal.ts';

// How the old tokenizer compares with the new is a published figure that no mock can check, so both sides get the same.
vi.mock('../../electron/lab/mock/models.ts', async (original) => {
  const { traitsOf } = await original();
  const { initialScale } = await import('../../electron/models/catalog.ts');
  return { traitsOf: (model) => ({ ...traitsOf(model), charactersPerToken: 2.5 / initialScale(model) }) };
});

// With no thinking, which the mock counts alike for either tokenizer.
const call = (name, input) => ({ calls: [{ name, input }] });
const answer = (text) => ({ text });

const TOLERANCE = 0.02;
const SESSIONS = 5;
const AGENTS = { plain: '', pinned: 'model: opus', same: 'model: inherit', quick: 'effort: low' };
const lines = (count, tag) =>
  Array.from({ length: count }, (_, n) => `export const ${tag}${n} = ${n * 7919};\n`).join('');
const sources = (count) => Array.from({ length: count }, (_, n) => `src/part${n}.js`);
const PROJECT = Object.fromEntries([
  ...sources(12).map((file, n) => [file, lines(120, `part${n}_`)]),
  ...Object.entries(AGENTS).map(([name, more]) => [
    `.claude/agents/${name}.md`,
    `---\nname: ${name}\ndescription: Use when: it fits.\n${more}\n---\nDo it.\n`,
  ]),
]);

function stageScene({ settings = {}, files = {}, shell = {}, agents = [], runs = [[]] }) {
  const sandbox = createSandbox({ ...PROJECT, ...files });
  Object.assign(sandbox.env, shell);
  writeFiles(sandbox.configDir, { 'settings.json': JSON.stringify(settings, null, '\t') });
  const reads = (count) => sources(count).map((file) => call('Read', { file_path: join(sandbox.project, file) }));

  /** Gives the requests that were billed. Each time starts on a cold cache. */
  async function work(withRuns = runs) {
    const book = createPlaybook();
    const api = await mockApi({ model: book.model, pace: async () => {} });
    for (const args of withRuns) {
      const launches = agents.map(([subagent_type, model], index) => {
        book.cueSubagent([...reads(4), answer('Seen.')]);
        return call('Agent', {
          description: 'Look',
          prompt: `Look ${index}.`,
          subagent_type,
          model,
          run_in_background: false,
        });
      });
      book.cue([...reads(12), ...launches, answer('Finished.')]);
      expect((await runClaude(sandbox, { prompt: 'Go.', baseUrl: api.url, args })).result).toBe('Finished.');
    }
    return api.calls().filter(({ status }) => status === 200);
  }
  return { sandbox, work };
}

/** Advice wants several sessions. Copies of one have its proportions, and take no time. */
function repeatSessions({ configDir }) {
  const folder = join(configDir, 'projects');
  const files = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.jsonl'));
  for (let copy = 1; copy < SESSIONS; copy++) {
    const renamed = (name) =>
      fs.readFileSync(join(folder, name), 'utf8').replaceAll(/"sessionId":"|"id":"msg_/g, `$&${copy}`);
    writeFiles(folder, Object.fromEntries(files.map((name) => [`copy${copy}${String(name)}`, renamed(name)])));
  }
}

function advise({ env, home }, project = null, dataDir = join(home, 'data')) {
  const scope = { env, project, closedFolders: [] };
  return withReader(dataDir, (ledger) => consult({ scope, ledger, currency: 'list', now: Date.now() }));
}

const costOf = (requests) => requests.reduce((total, { costUsd }) => total + costUsd, 0);
const routeIn = ({ body }) => ({ model: body.model, effort: body.output_config?.effort ?? null });

/** The mock's model works alike at any effort, so a request counts as the public runs say for the effort that it was sent. */
function expectClaimMet({ id, savedShare }, before, after) {
  const paired = after.length === before.length;
  const weightOf = (request, at) => (paired ? workRatio(routeIn(before[at]), routeIn(request)).middle : 1);
  const cost = after.reduce((total, request, at) => total + request.costUsd * weightOf(request, at), 0);
  const claimed = costOf(before) * (1 - savedShare);
  if (process.env.FUZZ_FACTOR) console.log(`${id}: claimed ${savedShare}, saved ${1 - cost / costOf(before)}`);
  expect(Math.abs(cost / claimed - 1), id).toBeLessThan(TOLERANCE);
  // A small piece would pass that even if it saved nothing.
  expect(costOf(before) - cost, id).toBeGreaterThan(0.7 * savedShare * costOf(before));
}

/** Takes each piece in turn, alone. Gives the ids that it tried, and leaves the last piece applied. */
async function tryAdvice(scene, only) {
  const { sandbox, work } = stageScene(scene);
  const project = scene.forProject ? sandbox.project : null;
  const before = await work();
  repeatSessions(sandbox);
  const consultation = await advise(sandbox, project);
  const pieces = consultation.report.advice.filter(({ id, canApply }) => canApply && (only ?? id) === id);
  let after = before;
  for (const [index, piece] of pieces.entries()) {
    if (index > 0) await claudeAdviser.undo(sandbox.env, pieces[index - 1].id, project);
    await consultation.preview(piece.id).apply(join(sandbox.home, 'data'), Date.now());
    after = await work();
    expectClaimMet(piece, before, after);
  }
  return { tried: pieces.map(({ id }) => id), sandbox, project, before, after };
}

const warehouse = {
  command: process.execPath,
  args: [join(import.meta.dirname, '../connection/many-tools-server.ts')],
};
const SCENES = {
  model: {
    settings: {
      model: 'opusplan',
      env: { ANTHROPIC_DEFAULT_OPUS_MODEL: 'claude-opus-4-8', ANTHROPIC_DEFAULT_SONNET_MODEL: 'claude-sonnet-4-6' },
    },
    agents: [['pinned'], ['Explore']],
  },
  'subagent-model': {
    settings: { modelSettings: { opus: { effortLevel: 'high' } } },
    agents: [['general-purpose'], ['general-purpose', 'opus'], ['Explore'], ['plain'], ['same']],
  },
  effort: {
    forProject: true,
    shell: { CLAUDE_CODE_EFFORT_LEVEL: 'max' },
    files: { '.claude/settings.json': '{"effortLevel":"xhigh"}' },
    agents: [['Plan']],
  },
  'unused-tools': { agents: [['general-purpose']] },
  'unused-mcp': {
    settings: { enableAllProjectMcpServers: true },
    files: { '.mcp.json': JSON.stringify({ mcpServers: { warehouse } }) },
  },
  'skill-listing': { settings: { model: 'claude-sonnet-4-6' } },
};

test.for(Object.keys(SCENES))('the work costs what `%s` claimed, and Applied says the same', async (id) => {
  const { tried, sandbox, project, before, after } = await tryAdvice(SCENES[id], id);
  expect(tried).toEqual([id]);
  const { advice, applied } = (await advise(sandbox, project)).report;
  expect(advice.map((piece) => piece.id)).not.toContain(id);
  expect(applied[0].effect).toMatch(/^Since then, \d+ calls in 1 session .* less than/);
  if (!['model', 'unused-mcp', 'skill-listing'].includes(id)) return;
  // These move every call, so the share of the calls that they moved is the share of all.
  const shown = Number(/([\d.]+)% less/.exec(applied[0].effect)[1]) / 100;
  expect(Math.abs(shown - (1 - costOf(after) / costOf(before)))).toBeLessThan(TOLERANCE);
});

test('the work costs what the advice to be taken by hand claimed', async () => {
  const instructions = lines(1200, 'rule');
  const switching = [
    ['--model', 'sonnet'],
    ['--continue', '--model', 'haiku'],
  ];
  const { sandbox, work } = stageScene({ files: { 'CLAUDE.md': instructions }, runs: switching });
  const before = await work();
  repeatSessions(sandbox);
  const { advice } = (await advise(sandbox)).report;
  const piece = (id) => advice.find((each) => each.id === id);

  expectClaimMet(piece('model-switches'), before, await work([['--model', 'haiku'], switching[1]]));
  writeFiles(sandbox.project, { 'CLAUDE.md': instructions.slice(0, 10_000) });
  expectClaimMet(piece('instructions'), before, await work());
});

test('interactive work costs what the advice on titles and suggestions claimed, and prompt hooks keep their model', async () => {
  const sandbox = createSandbox();
  const hooks = { Stop: [{ hooks: [{ type: 'prompt', prompt: 'Is the work safe?' }] }] };
  writeFiles(sandbox.configDir, { 'settings.json': JSON.stringify({ model: 'opus', hooks }) });
  Object.assign(sandbox.env, { CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: '1', CLAUDE_CODE_GATEWAY_HINT_HEADERS: '1' });
  const isSuggestion = ({ raw }) => raw.includes('[SUGGESTION MODE');
  const isHook = ({ raw }) => raw.includes('Is the work safe?');

  async function work(suggests) {
    const stage = await startStage({ settings: { strategy: 'off' } });
    const terminal = await openTerminal(sandbox, { baseUrl: stage.url, login: 'plan' });
    const count = (is) => expect.poll(() => stage.api.calls().filter((each) => is(each) && each.usage).length);
    for (let session = 0; session < SESSIONS; session++) {
      for (const prompt of [0, 1, 2]) {
        stage.book.cue([answer(`Finished ${session}.${prompt}`)]);
        await terminal.ask(`Survey shelf ${session}, part ${prompt}, and tell me.`, `Finished ${session}.${prompt}`);
        await count(isHook).toBe(3 * session + prompt + 1);
        // The client makes none for a session's first prompt.
        if (suggests) await count(isSuggestion).toBe(2 * session + prompt);
      }
      await terminal.type('/clear');
      await expect.poll(terminal.screen).not.toContain(`Finished ${session}.2`);
    }
    await terminal.close();
    await expect.poll(() => stage.ledger.length).toBe(stage.api.calls().length);
    // That writes out what the ledger still holds in memory.
    await stage.restart();
    return { requests: stage.api.calls().filter(({ status }) => status === 200), dataDir: stage.dataDir };
  }

  const before = await work(true);
  const consultation = await advise(sandbox, null, before.dataDir);
  const pieces = ['title-model', 'prompt-suggestions'];
  for (const id of pieces) await consultation.preview(id).apply(before.dataDir, Date.now());
  const after = await work(false);

  const claims = consultation.report.advice.filter(({ id }) => pieces.includes(id));
  const savedShare = claims[0].savedShare + claims[1].savedShare;
  expectClaimMet({ id: pieces.join(' and '), savedShare }, before.requests, after.requests);
  expect(after.requests).toHaveLength(2 * 3 * SESSIONS);
  expect(new Set(after.requests.filter(isHook).map(({ body }) => body.model))).toEqual(new Set(['claude-opus-5-6']));
});

const MIXES = {
  model: [undefined, 'opus', 'sonnet', 'haiku', 'fable', 'best', 'opusplan', 'opus[1m]'].concat(
    ['opus-4-8', 'opus-4-7', 'opus-4-6[1m]', 'opus-5', 'sonnet-4-6', 'sonnet-4-5', 'fable-5'].map(
      (id) => `claude-${id}`,
    ),
  ),
  variables: {
    ANTHROPIC_MODEL: ['claude-opus-4-8', 'sonnet'],
    ANTHROPIC_DEFAULT_OPUS_MODEL: ['claude-opus-4-8', 'claude-opus-4-6'],
    ANTHROPIC_DEFAULT_SONNET_MODEL: ['claude-sonnet-4-6', 'claude-sonnet-5-5'],
    ANTHROPIC_DEFAULT_FABLE_MODEL: ['claude-fable-5-1'],
    CLAUDE_CODE_SUBAGENT_MODEL: ['inherit', 'haiku', 'opus', 'claude-opus-4-7'],
    CLAUDE_CODE_SUBAGENT_MODEL_FORCE: ['1'],
    CLAUDE_CODE_SUBAGENT_EFFORT: ['xhigh', 'low'],
    CLAUDE_CODE_EFFORT_LEVEL: ['low', 'high', 'xhigh', 'max'],
  },
  efforts: [
    {},
    { effortLevel: 'xhigh' },
    { effortLevel: 'low' },
    { modelSettings: { opus: { effortLevel: 'xhigh' }, 'claude-sonnet-5-6': { effortLevel: 'high' } } },
    { modelSettings: { 'claude-opus-4-8': { effortLevel: 'xhigh' }, fable: { effortLevel: 'high' } } },
  ],
  agents: [
    ['Explore'],
    ['Plan'],
    ['general-purpose', 'opus'],
    ['Explore', 'haiku'],
    ...Object.keys(AGENTS).map((name) => [name]),
  ],
};

function mixedScene(seed) {
  const draw = seededDraws(seed);
  const pick = (choices) => choices[Math.floor(draw() * choices.length)];
  const [user, project, shell] = [{ env: {} }, { env: {} }, {}];
  pick([user, user, user, project]).model = pick(MIXES.model);
  Object.assign(pick([user, user, project]), pick(MIXES.efforts));
  for (const [name, values] of Object.entries(MIXES.variables))
    if (draw() < 0.25) pick([user.env, user.env, project.env, shell])[name] = pick(values);
  const agents = [['general-purpose'], pick(MIXES.agents), pick(MIXES.agents)];
  return {
    settings: user,
    shell,
    files: { '.claude/settings.json': JSON.stringify(project) },
    agents,
    forProject: draw() < 0.4,
  };
}

const seeds = Array.from({ length: fuzzRuns(1) - 1 }, (_, index) => index + 1);
test.for(seeds)('with mixed settings %i, the work costs what each piece claimed', async (seed) => {
  expect((await tryAdvice(mixedScene(seed))).tried).toContain('unused-tools');
});
