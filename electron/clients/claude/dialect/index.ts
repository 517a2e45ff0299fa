import { anthropicScale } from '../../../models/anthropic.ts';
import type { Dialect } from '../../../core/history/dialect.ts';
import * as listing from './listing.ts';
import * as notices from './notices.ts';
import * as results from './results.ts';
import * as tools from './tools.ts';

export const claudeDialect: Dialect = {
  name: 'Claude Code',
  listing,
  initialScale: anthropicScale,
  ...tools,
  ...results,
  ...notices,
};
