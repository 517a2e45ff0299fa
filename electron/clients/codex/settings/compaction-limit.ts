// The size at which the user has told Codex to summarise its history.
import type { Environment } from '../../interfaces/connector.ts';
import { compactionSize } from '../wire/terms.ts';
import { settingsLevels } from './levels.ts';
import { codexHome } from './locations.ts';

/** A limit can only bring compaction forward, and a window of the user's own moves it either way. */
export function compactionChosen(model: string, { env }: { env: Environment }): number | undefined {
  try {
    const levels = settingsLevels(codexHome(env));
    const [limit, window] = ['model_auto_compact_token_limit', 'model_context_window'].map((key) =>
      levels.map((level) => Number(level.valueOf(key))).find((tokens) => tokens > 0),
    );
    return (limit ?? window) && Math.min(limit ?? Infinity, compactionSize(model, window));
  } catch {
    // Codex does not start with such a file either.
    return undefined;
  }
}
