import { windowOf } from './prices.ts';

export interface Windows {
  /** The most that the API takes. */
  api: number;
  /** The size at which Claude Code compacts by itself. */
  compactsAt: number;
}

const SMALL_WINDOW = 200_000;
const INTERACTIVE_WINDOW = 400_000;
const COMPACTION_RESERVE = 33_000;

/** The client uses the large window of a 4.6 model only when asked to, and less than all of it with a person present. */
export function windowsFor(model: string, client: { betas: string; interactive: boolean }): Windows {
  const api = windowOf(model);
  const holdsBack = /-4-6\b/.test(model) && !client.betas.includes('context-1m');
  const used = Math.min(api, holdsBack ? SMALL_WINDOW : api, client.interactive ? INTERACTIVE_WINDOW : api);
  return { api, compactsAt: used - COMPACTION_RESERVE };
}
