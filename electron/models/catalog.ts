// Every provider's models. They stand apart from the clients' folders because the store prices each call that it records.
import type { ClientId } from '../../shared/clients.ts';
import type { Catalog } from '../core/cost/prices.ts';
import { ANTHROPIC_MODELS, anthropicScale } from './anthropic.ts';
import { OPENAI_MODELS, OPENAI_SCALE } from './openai.ts';

export const PRICES_AS_OF = '2026-12-25';

export const MODELS_OF: Readonly<Record<ClientId, Catalog['listed']>> = {
  claude: ANTHROPIC_MODELS,
  codex: OPENAI_MODELS,
};

/** With no price of the user's own. */
export const LISTED: Catalog = { listed: { ...ANTHROPIC_MODELS, ...OPENAI_MODELS }, own: {} };

/** Real tokens for each estimated one, before any usage has been seen. */
export function initialScale(model: string): number {
  return /^(gpt|codex)-/.test(model) ? OPENAI_SCALE : anthropicScale(model);
}
