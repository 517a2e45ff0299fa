import { OPENAI_SCALE } from '../../../models/openai.ts';
import type { Dialect, Listing } from '../../../core/history/dialect.ts';
import { notices } from './notices.ts';
import { results } from './results.ts';
import { actionOf, labelOf } from './tools.ts';

/** Codex reads files by shell, so it has no numbered form of its own for Plateau to read or rewrite. */
const listing: Listing = {
  parse: () => undefined,
  line: (_number, text) => text,
  rewrite: (text) => text,
  unpadded: (text) => text,
};

export const codexDialect: Dialect = {
  name: 'Codex',
  listing,
  initialScale: () => OPENAI_SCALE,
  actionOf,
  labelOf,
  ...results,
  ...notices,
};
