import type { Dialect } from '../../../core/history/dialect.ts';
import * as listing from './listing.ts';
import * as notices from './notices.ts';
import * as results from './results.ts';
import * as tools from './tools.ts';

export const claudeDialect: Dialect = { name: 'Claude Code', listing, ...tools, ...results, ...notices };
