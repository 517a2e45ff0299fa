// Codex's part in the test of random orders: a home folder, what its user and Codex itself do there, and the commands.
import fs from 'node:fs';
import { join } from 'node:path';
import { getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { expect } from 'vitest';
import { codexFiles } from '../../electron/clients/codex/settings/locations.ts';
import { connect, connectionStatus, disconnect } from '../../electron/service/connection/connections.ts';

export const CODEX_ORIGINALS = [
  {},
  { config: '# Mine\nmodel = "gpt-6.2-sol"\n\n[tui]\nanimations = false\n', variables: 'OWN=1' },
  {
    config: "\uFEFFopenai_base_url = 'http://127.0.0.1:9/team' # The gateway\r\n",
    hooks: '{"hooks":{"SessionStart":[{"hooks":[{"command":"mine"}]}]}}',
  },
];

const read = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined);
const parsed = (text = '') => getStaticTOMLValue(parseTOML(text.replace(/^\uFEFF/, '')));

export function createCodexUser(folder, { env, ...where }, originals) {
  const files = codexFiles(folder);
  for (const [name, text] of Object.entries(originals)) {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(files[name], text);
  }
  const own = { tables: {}, hooks: [], isTrusted: false };
  const context = { ...where, env: { ...env, CODEX_HOME: folder } };

  const append = (text) => {
    fs.mkdirSync(folder, { recursive: true });
    fs.appendFileSync(files.config, text);
  };
  const groups = () => JSON.parse(read(files.hooks) ?? '{}').hooks?.SessionStart ?? [];

  return {
    where: context,
    edits: {
      table(value) {
        append(`\n[${value}]\nkept = true\n`);
        own.tables[value] = { kept: true };
      },
      // Codex notes trust by a hook's place, so one that the user moves leaves a note that is no longer Plateau's.
      hook(value) {
        if (own.isTrusted) return;
        fs.mkdirSync(folder, { recursive: true });
        const group = { hooks: [{ command: value }] };
        fs.writeFileSync(files.hooks, JSON.stringify({ hooks: { SessionStart: [group, ...groups()] } }));
        own.hooks.unshift(group);
      },
      trust() {
        const place = groups().findIndex((group) => JSON.stringify(group).includes('plateau'));
        if (place < 0 || read(files.config)?.includes('trusted_hash')) return;
        append(`\n[hooks.state."${join(folder, 'hooks.json')}:session_start:${place}:0"]\ntrusted_hash = "sha256:1"\n`);
        own.isTrusted = true;
      },
    },
    commands: {
      async connect({ isBehindProxy }) {
        const shell = {
          ...context,
          env: { ...context.env, ...(isBehindProxy && { HTTP_PROXY: 'http://127.0.0.1:9' }) },
        };
        await connect(shell, { client: 'codex', upstream: 'http://127.0.0.1:9/team' });
        expect(await connectionStatus(shell, { client: 'codex' })).toMatchObject({ state: 'connected' });
      },
      async disconnect() {
        await disconnect(context, 'codex');
        expect(await connectionStatus(context, { client: 'codex' })).toMatchObject({ state: 'disconnected' });
        expect([files.config, files.hooks, files.variables].map(read).join()).not.toMatch(/plateau\/|7548|NO_PROXY/);
      },
    },
    expectAsWithoutPlateau() {
      if (Object.keys(own.tables).length === 0) expect(read(files.config)).toBe(originals.config);
      else expect(parsed(read(files.config))).toEqual({ ...parsed(originals.config), ...own.tables });
      if (own.hooks.length === 0) expect(read(files.hooks)).toBe(originals.hooks);
      else expect(groups()).toEqual([...own.hooks, ...(JSON.parse(originals.hooks ?? '{}').hooks?.SessionStart ?? [])]);
      expect(read(files.variables)).toBe(originals.variables);
    },
  };
}
