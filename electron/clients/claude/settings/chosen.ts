// What the user has chosen, over all the levels of their settings.
import type { Entry } from '../../../edits/format.ts';
import { hasEntry } from '../../../edits/json/entries.ts';
import { nodeAt, valueOf } from '../../../edits/json/text.ts';
import { claudeConfigDir, type Environment } from '../locations.ts';
import type { Change } from '../../../edits/change.ts';
import { variablesIn } from './file.ts';
import { levelText, settingsLevels } from './levels.ts';
import type { Chosen } from './levers.ts';

/** The texts of the settings that a client reads in the scope, strongest first. It passes over one that it cannot read. */
function levelsOf(env: Environment, project: string | null): { file: string; text: string }[] {
  const levels = settingsLevels({ env, cwd: project ?? claudeConfigDir(env) }).filter(({ name }) => name !== 'global');
  return levels.flatMap((level) => {
    try {
      return [{ file: level.file, text: levelText(level) }];
    } catch {
      return [];
    }
  });
}

export function readChosen(env: Environment, project: string | null): Chosen & { holds(entry: Entry): boolean } {
  const texts = levelsOf(env, project).map(({ text }) => text);
  const variables: Environment = Object.assign({}, env, ...texts.toReversed().map(variablesIn));
  const model = texts.map((text) => valueOf(nodeAt(text, ['model']))).find((value) => typeof value === 'string');
  const inForce = (entry: Entry): string[] =>
    entry.kind === 'item' ? texts : texts.filter((text) => nodeAt(text, entry.path)).slice(0, 1);
  return {
    variables,
    model: variables.ANTHROPIC_MODEL || model,
    holds: (entry) => inForce(entry).some((text) => hasEntry(text, entry)),
  };
}

/** The stronger settings that would keep a change from having its effect, in its own scope or in any of `projects`. */
export function describeOverrides(
  env: Environment,
  project: string | null,
  { path, entries }: Change,
  projects: readonly string[],
): string[] {
  const stronger = (project === null ? [null, ...projects] : [project]).flatMap((each) => {
    const levels = levelsOf(env, each);
    const own = levels.findIndex(({ file }) => file === path);
    return levels.slice(0, Math.max(0, own));
  });
  const overrides = stronger.flatMap(({ file, text }) =>
    entries
      .filter((entry) => entry.kind === 'value' && nodeAt(text, entry.path) && !hasEntry(text, entry))
      .map((entry) => `${file} also sets ${entry.path.join('.')}, and wins where it applies.`),
  );
  return [...new Set(overrides)];
}
