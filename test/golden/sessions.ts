// The sessions whose every request and ledger row is pinned.
import { answer, bash, delegate, read } from '../../electron/lab/mock/steps.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import type { Strategy } from '../../shared/strategies.ts';
import { MINUTE, type Scene } from './scene.ts';
import { AUTO_MODE, mend, pathOf, project, ship } from './work.ts';

const OLDER_MODEL = 'claude-sonnet-4-6';
const IMAGE = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'iVBORw0KGgo=' } };

/** Two tasks, a break that empties the cache, a restart, and one more task. */
async function workingDay(scene: Scene, strategy: Strategy, options = {}) {
  await scene.configure({ strategy });
  const client = scene.client({ ...project(), ...options });
  await scene.turn(client, 'Mend the totals.', mend(0));
  await scene.turn(client, 'Ship it as alpha.', ship('alpha'));
  scene.wait(90 * MINUTE);
  await scene.turn(client, 'What was wrong?', [answer('A total was off by one.')]);
  await scene.restart();
  await scene.turn(client, 'Mend the rest.', mend(4));
  return client;
}

export const SESSIONS: Record<string, (scene: Scene) => Promise<unknown>> = {
  auto: (scene) => workingDay(scene, 'auto'),
  project: (scene) => workingDay(scene, 'project', { model: OLDER_MODEL }),
  constant: (scene) => workingDay(scene, 'constant'),
  compress: (scene) => workingDay(scene, 'compress', { model: OLDER_MODEL }),
  observe: (scene) => workingDay(scene, 'observe'),
  off: (scene) => workingDay(scene, 'off'),

  async 'auto-mode-on-a-plan'(scene) {
    scene.reportPlanMeters();
    const headers = { connection: 'close', 'anthropic-beta': 'oauth-2025-04-20' };
    await workingDay(scene, 'auto', { login: 'subscription', lifetime: '1h', fields: AUTO_MODE, headers });
  },

  async 'entering-auto-mode'(scene) {
    const client = await workingDay(scene, 'auto', { model: OLDER_MODEL, lifetime: '1h' });
    client.options.fields = AUTO_MODE;
    await scene.turn(client, 'Commit it.', [bash('git commit -am totals'), answer('Committed.')]);
  },

  async 'warm-cuts'(scene) {
    await scene.configure({ level: 'aggressive' });
    const client = scene.client({ ...project(150), model: OLDER_MODEL });
    for (const first of [0, 4, 8, 12]) await scene.turn(client, `Mend from part ${first}.`, mend(first));
    await scene.turn(client, 'Look at the first again.', [read(pathOf(0)), answer('It is sound.')]);
  },

  async 'ceiling-and-pin'(scene) {
    await scene.configure({ ceiling: 30_000, level: 'aggressive', neverFold: ['WebFetch'] });
    const client = scene.client({ ...project(), lifetime: '1h' });
    await scene.turn(client, [{ type: 'text', text: 'Ship what this picture shows.' }, IMAGE], ship('beta'));
    await scene.control().call(sessionsApi.pin, { sessionId: client.sessionId, path: pathOf(0), pinned: true });
    client.interject('Leave part 3 alone.');
    await scene.turn(client, 'Mend the totals.', mend(0));
    client.notify(`Note: ${pathOf(2)} was modified, either by the user or by a linter.`);
    await scene.turn(client, 'Mend the rest.', mend(4));
  },

  async 'short-pauses'(scene) {
    const client = scene.client({ ...project(60), model: OLDER_MODEL });
    for (const first of [0, 4, 8]) {
      await scene.turn(client, `Mend from part ${first}.`, mend(first));
      scene.wait(12 * MINUTE);
    }
    client.options.model = 'claude-opus-5-6';
    await scene.turn(client, 'Sum it up.', [answer('Three totals were mended.')]);
  },

  async 'subagent-and-fork'(scene) {
    await scene.configure({ strategy: 'project', ceiling: 25_000 });
    const work = project();
    const Agent = async ({ prompt }) => {
      const report = await scene.turn(client.subagent('a0123456789abcdef'), prompt, [
        ...mend(8).slice(0, -1),
        ...mend(12),
      ]);
      return {
        content: [{ type: 'text', text: `[Subagent hand-back]\n${report.repeat(40)}\nagentId: a0123456789abcdef` }],
      };
    };
    const client = scene.client({ ...work, tools: { ...work.tools, Agent } });
    await scene.turn(client, 'Mend the totals.', [delegate('Mend', 'Mend parts 8 to 15.'), ...mend(0)]);
    const fork = client.branch({ sessionId: 'golden-fork' });
    await scene.turn(fork, 'Ship it as gamma.', ship('gamma'));
    await scene.restart();
    await scene.turn(client, 'Build it.', [bash('make all'), answer('Built.')]);
    client.messages = client.messages.slice(0, -4);
    await scene.turn(client, 'No, only test it.', [bash('npm test'), answer('Tested.')]);
  },

  async 'switching-off'(scene) {
    const client = await workingDay(scene, 'auto');
    await scene.choose(client, 'off');
    await scene.turn(client, 'Build it.', [bash('make one'), answer('Built.')]);
    await scene.choose(client, 'project');
    await scene.turn(client, 'Build it again.', [bash('make two'), answer('Built.')]);
    await scene.configure({ paused: true });
    await scene.turn(client, 'And once more.', [bash('make three'), answer('Built.')]);
  },

  async 'side-calls'(scene) {
    const client = scene.client(project());
    const title = { model: 'claude-haiku-4-5', max_tokens: 100, messages: [{ role: 'user', content: 'Name this.' }] };
    await client.post('/v1/messages', JSON.stringify(title));
    await scene.turn(client, 'Mend the totals.', mend(0));
    await scene.choose(client, 'project');
    await scene.turn(client, 'Build it.', [bash('make all'), answer('Built.')]);
    await client.sideQuestion('Which part was it?');
    client.type('How large is this?');
    await client.countTokens();
    await client.finishTurn();
    await client.compact();
    await scene.turn(client, 'Test it.', [bash('npm test'), answer('Tested.')]);
  },

  async 'refused-checkpoint'(scene) {
    const client = scene.client(project());
    await scene.turn(client, 'Mend the totals.', mend(0));
    await scene.choose(client, 'project');
    scene.api.inject({ kind: 'status', status: 400, message: 'messages.1: this form is not accepted' });
    await scene.turn(client, 'Build it.', [bash('make all'), answer('Built.')]);
    scene.api.inject({ kind: 'status', status: 529, message: 'Overloaded' });
    await scene.turn(client, 'Test it.', [bash('npm test'), answer('Tested.')]).catch(() => client.finishTurn());
  },
};
