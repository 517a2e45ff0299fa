// Puts the mod where Claude Code can load it. The client writes into a mod's folder, so it cannot be the app's own.
import fs from 'node:fs';
import path from 'node:path';
import { replaceFile } from '../../../base/files.ts';
import { dataPaths } from '../../../install/data-folder.ts';
import { cliCommand, copiedFolder } from '../../../install/installation.ts';
import type { ModSettings } from './plugin/hooks/protocol.ts';

export const CREDENTIAL_VARIABLES = [
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'ANTHROPIC_CUSTOM_HEADERS',
  'CLAUDE_CODE_OAUTH_TOKEN',
];

const ENTRY = 'hooks/index.ts';
/** The client wants a mod to declare the values that it keeps in `$.state`. */
const STATE_CONTRACT = `declare module 'claude-code' {
  interface PluginState {
    plateau: { heard: boolean; watched: { sessionId: string; since: number; paths: string[] } };
  }
}
`;

/** Gives its folder. An open session reloads a mod whose files change, so only those that differ are written. */
export function installMod(dataDir: string): string {
  const { mod: folder, serviceFile, capsMarker } = dataPaths(dataDir);
  const source = path.join(copiedFolder('mod'), 'hooks');
  const withoutKeys = ['/usr/bin/env', ...CREDENTIAL_VARIABLES.flatMap((name) => ['-u', name])];
  const startCommand = [...withoutKeys, ...cliCommand(), 'connect', '--revive', '--via', 'mod', '--data-dir', dataDir];
  const files = {
    '.claude-plugin/plugin.json': JSON.stringify({
      name: 'plateau',
      description: "Keeps a session's context from growing",
      types: './state.d.ts',
    }),
    'state.d.ts': STATE_CONTRACT,
    'hooks/hooks.json': JSON.stringify({ modules: ['./index.ts'] }),
    'plateau.json': JSON.stringify({ serviceFile, capsMarker, startCommand } satisfies ModSettings),
    ...Object.fromEntries(
      fs.readdirSync(source).map((name) => [`hooks/${name}`, fs.readFileSync(path.join(source, name), 'utf8')]),
    ),
  };
  // The entry comes last, so that a session which reloads meanwhile finds all that it imports.
  const inOrder = Object.entries(files).sort(([a], [b]) => Number(a === ENTRY) - Number(b === ENTRY));
  for (const [name, text] of inOrder) {
    const file = path.join(folder, name);
    if (!fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== text) replaceFile(file, text);
  }
  return folder;
}

/** After Plateau has been moved or updated. */
export function refreshMod(dataDir: string): void {
  if (fs.existsSync(dataPaths(dataDir).mod)) installMod(dataDir);
}
