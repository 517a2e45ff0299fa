// Random orders of all that changes a user's settings, in two folders of each client and a project, with kills
// between any two changes to the disk. The files and the locks are real. The service and the open sessions are stand-ins.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { applyAdvice, previewAdvice, readApplied, undoAdvice } from '../../electron/clients/claude/settings/applied.ts';
import { setting, variable } from '../../electron/clients/claude/advice/rule.ts';
import {
  connect,
  connectionStatus,
  disconnect,
  refreshConnections,
} from '../../electron/service/connection/connections.ts';
import { uninstall } from '../../electron/service/connection/uninstall.ts';
import { throwawayFolder } from '../support/folders.ts';
import { fuzzRuns } from '../support/fuzz.ts';
import { CODEX_ORIGINALS, createCodexUser } from './orders-codex.ts';

const { SERVICE, GATEWAY, open } = vi.hoisted(() => ({
  SERVICE: { pid: 0, port: 7528, ports: { codex: 7548 }, callers: [] },
  GATEWAY: 'http://127.0.0.1:9/team',
  open: [],
}));
vi.mock('../../electron/instance/discovery.ts', () => ({ findService: async () => SERVICE }));
vi.mock('../../electron/instance/detached.ts', () => ({
  ensureService: async () => SERVICE,
  stopService: async () => true,
}));
vi.mock('../../electron/instance/codex-port.ts', () => ({ ensureListening: async () => ({ service: SERVICE }) }));
vi.mock('../../electron/instance/service-upstream.ts', () => ({
  askUpstream: async () => ({ url: GATEWAY, isStored: false }),
}));
vi.mock('../../electron/clients/claude/hook/running-clients.ts', () => ({
  runningClients: () => open,
  watchRunningClients: async () => {},
}));
vi.mock('../../electron/clients/claude/settings/open-sessions.ts', () => ({ checkOpenSessions: () => {} }));
vi.mock('../../electron/clients/claude/hook/script.ts', async (real) => ({ ...(await real()), RELOAD_SECONDS: 0 }));

const MODS = 'CLAUDE_CODE_PLUGIN_DIRS';
const ORIGINALS = [
  undefined,
  '{ }',
  `{\r\n\t"model": "opus",\r\n\t"env": { "ANTHROPIC_BASE_URL": "${GATEWAY}", "${MODS}": "/mine" }\r\n}\r\n`,
  '{"hooks":{"SessionStart":[]},"permissions":{"deny":["WebSearch"]},"statusLine":{"command":"mine"}}',
];
/** Two of these set the same variable. */
const ADVICE = {
  model: [setting(['model'], 'sonnet'), variable('CLAUDE_CODE_SUBAGENT_MODEL', 'small')],
  'subagent-model': [variable('CLAUDE_CODE_SUBAGENT_MODEL', 'smaller')],
  'unused-tools': ['Workflow', 'Monitor'].map((value) => ({ kind: 'item', path: ['permissions', 'deny'], value })),
};
/** Each is made to the file, and to the settings that the user would have had without Plateau. */
const USER_EDITS = {
  reformat: () => {},
  model: (settings, value) => (settings.model = value),
  variable: (settings, value) => ((settings.env ??= {}).OWN = value),
  rule: (settings, value) => ((settings.permissions ??= {}).deny ??= []).push(value),
  hook: (settings, value) => ((settings.hooks ??= {}).SessionStart ??= []).push({ hooks: [{ command: value }] }),
  mod: (settings, value) => ((settings.env ??= {})[MODS] = [settings.env[MODS] ?? [], `/${value}`].flat().join(':')),
};

const oneOf = (names) => fc.constantFrom(...names);
const action = fc.oneof(
  { weight: 4, arbitrary: fc.record({ is: oneOf(['connect']), way: oneOf(['proxy', 'mod', 'both']) }) },
  { weight: 6, arbitrary: fc.record({ is: oneOf(['apply', 'apply', 'undo']), id: oneOf(Object.keys(ADVICE)) }) },
  { weight: 3, arbitrary: fc.record({ is: oneOf(['edit']), what: oneOf(Object.keys(USER_EDITS)) }) },
  { weight: 4, arbitrary: fc.record({ is: oneOf(['disconnect', 'disconnect', 'start', 'uninstall']) }) },
  {
    weight: 9,
    arbitrary: fc.record({
      is: oneOf(['codex']),
      what: oneOf(['connect', 'connect', 'connect', 'disconnect', 'disconnect', 'trust', 'trust', 'table', 'hook']),
      isBehindProxy: fc.boolean(),
    }),
  },
);
const step = fc.record({
  action,
  place: oneOf(['home', 'home', 'home', 'work', 'project']),
  isSessionOpen: fc.boolean(),
  killedAt: fc.option(oneOf(Array.from({ length: 32 }, (_, index) => index)), { freq: 2 }),
});
const start = fc.record({
  ofCodex: oneOf(CODEX_ORIGINALS),
  original: oneOf(ORIGINALS),
  link: oneOf([undefined, 'linkSync', 'symlinkSync']),
});

class Killed extends Error {}

/** From its nth change to the disk on, the work can make none, so it cannot clean up either. That write stops halfway. */
async function killedAt(nth, work) {
  let left = nth ?? Infinity;
  const spies = ['writeFileSync', 'renameSync', 'rmSync', 'rmdirSync'].map((name) => {
    const real = fs[name];
    return vi.spyOn(fs, name).mockImplementation((file, second, options) => {
      const isChange = name === 'writeFileSync' || fs.existsSync(file);
      if (!isChange || left-- > 0) return real(file, second, options && { ...options, flush: false });
      if (name === 'writeFileSync' && left === -1) real(file, second.slice(0, second.length >> 1));
      throw new Killed();
    });
  });
  try {
    await work();
  } catch (error) {
    if (left >= 0) throw error;
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  return left < 0;
}

function createUser(starts) {
  const root = throwawayFolder();
  const [dataDir, project] = [join(root, '.plateau'), join(root, 'shop')];
  const paths = ['.claude/settings.json', 'accounts/work/settings.json', 'shop/.claude/settings.local.json'];
  fs.mkdirSync(project);
  const [home, work, inProject] = starts.map(({ original, link }, index) => {
    const file = join(root, paths[index]);
    if (original !== undefined) {
      const target = link ? join(root, `dotfile-${index}`) : file;
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.writeFileSync(target, original);
      if (link) fs[link](target, file);
    }
    const configDir = dirname(index === 1 ? file : join(root, paths[0]));
    const where = { env: { HOME: root, CLAUDE_CONFIG_DIR: configDir }, cwd: root, dataDir };
    const read = () => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined);
    const own = JSON.parse(original ?? '{}');
    return { file, read, original, own, isEdited: false, where, configDir, project: index === 2 ? project : null };
  });
  const codex = ['.codex', 'accounts/codex'].map((folder, index) =>
    createCodexUser(join(root, folder), home.where, starts[index].ofCodex),
  );
  return { root, codex, places: { home, work, project: inProject } };
}

function edit(place, what, value) {
  let settings;
  try {
    settings = JSON.parse(place.read() ?? '{}');
  } catch {
    // A kill has left half of a hard link, which the next command completes.
    return expect(fs.statSync(place.file).nlink).toBe(2);
  }
  for (const each of [settings, place.own]) USER_EDITS[what](each, value);
  fs.mkdirSync(dirname(place.file), { recursive: true });
  fs.writeFileSync(place.file, JSON.stringify(settings, null, 4));
  place.isEdited = true;
}

/** Each also checks that it did what it says. */
const COMMANDS = {
  async connect({ where }, { way }) {
    const via = way === 'mod' ? 'mod' : 'proxy';
    await connect(where, { via, modBesideProxy: way === 'both', upstream: via === 'proxy' ? GATEWAY : undefined });
    expect(await connectionStatus(where)).toMatchObject({ state: 'connected', via });
  },
  async disconnect({ where, configDir }) {
    await disconnect(where);
    expect(await connectionStatus(where)).toMatchObject({ state: 'disconnected' });
    const file = join(configDir, 'settings.json');
    expect(fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '').not.toMatch(/plateau|7528/);
  },
  async apply({ where, configDir, project }, { id }) {
    const preview = () => previewAdvice(configDir, project, ADVICE[id]);
    await applyAdvice({ configDir, dataDir: where.dataDir }, { id, title: id, project, at: 0 }, preview());
    expect(preview().entries).toEqual([]);
  },
  async undo({ configDir, project }, { id }) {
    await undoAdvice(configDir, id, project);
    expect(readApplied(configDir).filter((piece) => piece.id === id && piece.project === project)).toEqual([]);
  },
  async start({ where }) {
    const faults = [];
    await refreshConnections(where.env, where.dataDir, (error) => faults.push(error));
    expect(faults).toEqual([]);
  },
  uninstall: ({ where }) => uninstall(where),
};

it("gives every file back as the user would have had it, and leaves nothing of Plateau's", async () => {
  const steps = fc.array(step, { minLength: 8, maxLength: 24, size: 'max' });
  let kills = 0;
  const property = fc.asyncProperty(fc.tuple(start, start, start), steps, async (starts, order) => {
    const { root, codex, places } = createUser(starts);
    for (const [index, { action: act, place, isSessionOpen, killedAt: nth }] of order.entries()) {
      open.splice(0, 1, ...(isSessionOpen ? [1] : []));
      const { edits, commands } = codex[place === 'work' ? 1 : 0];
      const run = () => (act.is === 'codex' ? commands[act.what](act) : COMMANDS[act.is](places[place], act));
      if (act.is === 'edit') edit(places[place], act.what, `own-${index}`);
      else if (act.is === 'codex' && edits[act.what]) edits[act.what](`own-${index}`);
      else if (await killedAt(nth, run)) kills++;
    }
    await killedAt(null, () => uninstall(places.home.where));

    for (const { read, original, own, isEdited } of Object.values(places)) {
      if (isEdited) expect(JSON.parse(read())).toEqual(own);
      else expect(read()).toBe(original);
    }
    for (const user of codex) user.expectAsWithoutPlateau();
    const left = fs.readdirSync(root, { recursive: true }).filter((name) => /plateau|\.tmp$/.test(name));
    // A command that is killed before it has edited or noted a folder leaves its lock there, which is an empty file.
    expect(left.filter((name) => !/^accounts\/\w+\/plateau-edits\.lock$/.test(name))).toEqual([]);
    fs.rmSync(root, { recursive: true });
  });
  await fc.assert(property, { seed: 2026, numRuns: fuzzRuns(40) });
  expect(kills).toBeGreaterThan(30);
});
