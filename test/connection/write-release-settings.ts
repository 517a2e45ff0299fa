// Records what a release writes into a user's home as they connect and apply advice, for every later release to undo.
// node test/connection/write-release-settings.ts VERSION PATH/TO/THAT/RELEASE/cli.js
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startMockApi } from '../../electron/lab/mock/server.ts';
import { stopService } from '../../electron/instance/detached.ts';
import { writeFiles } from '../support/folders.ts';
import { pastWork } from '../support/transcripts.ts';

const [version, cli] = process.argv.slice(2);
const home = '/tmp/plateau-release-home';
const api = await startMockApi({});
const OWN = '{\n\t"model": "claude-opus-4-6",\n\t"permissions": { "deny": ["WebSearch"] }\n}\n';
const KEPT = /(settings(\.\w+)?|connection|plateau-advice|route)\.json$/;

const plateau = (folder, args) => () =>
  promisify(execFile)(process.execPath, [cli, ...args, '--yes'], {
    cwd: home,
    env: { HOME: home, CLAUDE_CONFIG_DIR: join(home, folder), PATH: '/nowhere' },
  });
const proxy = plateau('.claude', ['connect', '--upstream', api.url]);
const mod = (folder) => plateau(folder, ['connect', '--via', 'mod']);
const apply = (...args) => plateau('.claude', ['advise', '--apply', 'model', ...args]);
const settings = join(home, '.claude/settings.json');
const edit = () => fs.writeFileSync(settings, fs.readFileSync(settings, 'utf8').replace('WebSearch', 'WebFetch'));

const first = {
  'the proxy': [proxy],
  'the proxy, with no file before': [() => fs.rmSync(settings), proxy],
  'the proxy, then an edit': [proxy, edit],
};
const later = {
  'the mod in two folders': [mod('.claude'), mod('.claude-work')],
  'advice, then the proxy': [apply(), proxy],
  'the proxy, an edit, then advice': [proxy, edit, apply()],
  "the mod, then a project's advice": [mod('.claude'), apply('--project', join(home, 'shop'))],
};

const recorded = {};
for (const [name, steps] of Object.entries(version === '0.1.0' ? first : { ...first, ...later })) {
  fs.rmSync(home, { recursive: true, force: true });
  writeFiles(home, { '.claude/settings.json': OWN, '.claude-work/settings.json': OWN, 'shop/README': '' });
  writeFiles(join(home, '.claude'), pastWork({ model: 'claude-opus-4-6', cwd: join(home, 'shop') }));
  for (const step of steps) await Promise.resolve(step());
  await stopService(join(home, '.plateau'));
  const names = fs.readdirSync(home, { recursive: true, encoding: 'utf8' }).filter((file) => KEPT.test(file));
  recorded[name] = Object.fromEntries(names.map((file) => [file, fs.readFileSync(join(home, file), 'utf8')]));
}
const fixture = join(import.meta.dirname, '../fixtures/connections', `${version}.json`);
fs.writeFileSync(fixture, `${JSON.stringify({ home, own: OWN, recorded }, null, 2)}\n`);
fs.rmSync(home, { recursive: true });
await api.close();
