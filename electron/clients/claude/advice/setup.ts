// All that a new session in some project would take its choices from: settings, variables and subagents' definitions.
import fs from 'node:fs';
import path from 'node:path';
import { isWithin } from '../../../base/files.ts';
import { isGuarded } from '../../../base/guarded-folders.ts';
import { checkoutOf } from '../../../base/repository.ts';
import type { Entry } from '../../../edits/format.ts';
import { addEntries, hasEntry, removeEntries } from '../../../edits/json/entries.ts';
import { JsonFault, nodeAt } from '../../../edits/json/text.ts';
import type { Scope } from '../../interfaces/adviser.ts';
import { claudeConfigDir, type Environment } from '../locations.ts';
import { variablesOf } from '../settings/file.ts';
import { levelText, type SettingsLevel, settingsLevels } from '../settings/levels.ts';
import { type Agent, BUILT_IN_AGENTS, readAgents } from './agents.ts';

export interface Level extends SettingsLevel {
  text: string;
  settings: Record<string, unknown>;
  /** 0 where there is no file. */
  savedAt: number;
  isUnreadable: boolean;
}

export interface Setup {
  /** Strongest first. */
  levels: readonly Level[];
  shell: Environment;
  /** The shell's, under those of each level. */
  variables: Environment;
  agents: ReadonlyMap<string, Agent>;
}

/** By project, or with null outside any. */
export type Setups = (project: string | null) => Setup;

/** Each file is read once, when it is first needed. */
export function readSetups({ env, project: chosen, closedFolders }: Scope): Setups {
  const configDir = claudeConfigDir(env);
  const levelAt = remembered(readLevel, ({ file }) => file);
  const agentsIn = remembered((folder: string) => readAgents(path.join(folder, 'agents')));
  return remembered((project: string | null) => {
    const isOpen = project !== null && (!isGuarded(project, closedFolders) || (chosen && isWithin(chosen, project)));
    const sources = isOpen ? undefined : ['user'];
    const levels = settingsLevels({ env, cwd: isOpen ? project : configDir, sources });
    const folders = isOpen ? [checkoutOf(project)?.main ?? project, project] : [];
    const defined = [configDir, ...folders.map((folder) => path.join(folder, '.claude'))].map(agentsIn);
    const agents = new Map([BUILT_IN_AGENTS, ...defined].flatMap((some) => [...some]));
    return withLevels({ shell: env, agents }, levels.filter(({ name }) => name !== 'global').map(levelAt));
  });
}

/** As they would be after the editor had written the entries. A project that does not read the file stays the same. */
export function withEntries(setups: Setups, file: string, entries: readonly Entry[]): Setups {
  return edited(setups, file, (text) => addEntries(text, entries).text);
}

/** As they would be after an undo. */
export function withoutEntries(setups: Setups, file: string, entries: readonly Entry[]): Setups {
  return edited(setups, file, (text) => removeEntries(text, { entries: [...entries], created: [] }));
}

export function settingIn({ levels }: Setup, key: string): unknown {
  return levels.find(({ settings }) => settings[key] !== undefined)?.settings[key];
}

/** The stronger file that sets the same thing otherwise, if one does. */
export function overriderOf({ levels }: Setup, file: string, entry: Entry): string | undefined {
  const own = levels.findIndex((level) => level.file === file);
  const strongest = levels.slice(0, Math.max(0, own)).find(({ text }) => nodeAt(text, entry.path));
  return entry.kind === 'value' && strongest && !hasEntry(strongest.text, entry) ? strongest.file : undefined;
}

function edited(setups: Setups, file: string, edit: (text: string) => string): Setups {
  const editLevel = remembered((level: Level): Level => {
    try {
      return level.file === file ? withText(level, edit(level.text)) : level;
    } catch (error) {
      // The editor would refuse this file, so the change would move nothing.
      if (error instanceof JsonFault) return level;
      throw error;
    }
  });
  return remembered((project: string | null) => withLevels(setups(project), setups(project).levels.map(editLevel)));
}

function withLevels({ shell, agents }: Pick<Setup, 'shell' | 'agents'>, levels: readonly Level[]): Setup {
  const variables = Object.assign({}, shell, ...levels.toReversed().map(({ settings }) => variablesOf(settings.env)));
  return { levels, shell, variables, agents };
}

/** The client passes over a file that it cannot read. */
function readLevel(level: SettingsLevel): Level {
  try {
    const savedAt = fs.existsSync(level.file) ? fs.statSync(level.file).mtimeMs : 0;
    return withText({ ...level, savedAt, isUnreadable: false }, levelText(level));
  } catch {
    return withText({ ...level, savedAt: 0, isUnreadable: true }, '{}');
  }
}

function withText(level: Omit<Level, 'text' | 'settings'>, text: string): Level {
  return { ...level, text, settings: JSON.parse(text) as Level['settings'] };
}

export function remembered<In, Out>(work: (input: In) => Out, keyOf = (input: In): unknown => input) {
  const known = new Map<unknown, Out>();
  return (input: In): Out => {
    const key = keyOf(input);
    if (!known.has(key)) known.set(key, work(input));
    return known.get(key) as Out;
  };
}
