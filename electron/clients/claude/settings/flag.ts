// Claude Code heeds only its last `--settings`, so `run` must fold the user's own into the one that it passes.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { decodeJson } from '../../../edits/json/format.ts';
import { variablesOf } from './file.ts';
import type { SessionSettings } from './routing.ts';
import { messageOf, misuse } from '../../../base/user-error.ts';

type Settings = Record<string, unknown>;

export interface ClientArguments {
  /** All but `--settings` and its value. */
  others: string[];
  settings: Settings;
  /** They came from a file, and must not be put where `ps` shows them. */
  isPrivate: boolean;
}

export function takeSettings(args: readonly string[]): ClientArguments {
  const rest = [...args];
  const others: string[] = [];
  let value: string | undefined;
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === '--') others.push(arg, ...rest.splice(0));
    else if (arg === '--settings') value = rest.shift() ?? '';
    else if (arg.startsWith('--settings=')) value = arg.slice('--settings='.length);
    else others.push(arg);
  }
  if (value === undefined) return { others, settings: {}, isPrivate: false };
  const isInline = value.trimStart().startsWith('{');
  return { others, settings: readSettings(value, isInline), isPrivate: !isInline };
}

/** The levels of settings that `--setting-sources` limits the client to. */
export function settingSources(args: string[]): string[] | undefined {
  const options = { 'setting-sources': { type: 'string' } } as const;
  const value = parseArgs({ args, options, strict: false }).values['setting-sources'];
  return typeof value === 'string' ? value.split(',').map((name) => name.trim()) : undefined;
}

export function mergeSettings(theirs: Settings, ours: SessionSettings): Settings {
  return { ...ours, ...theirs, env: { ...variablesOf(theirs.env), ...ours.env } };
}

function readSettings(value: string, isInline: boolean): Settings {
  try {
    // Not `readSettingsText`: here a pipe will do, and a missing file will not.
    const file = isInline
      ? { path: 'The text', bytes: Buffer.from(value) }
      : { path: value, bytes: readFileSync(value) };
    return JSON.parse(decodeJson(file).text) as Settings;
  } catch (error) {
    throw misuse(`Cannot use --settings. ${messageOf(error)}`);
  }
}
