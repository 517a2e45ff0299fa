// OpenAI's Responses API, as Codex calls it.
import { CODEX_CACHE } from './wire/terms.ts';
import type { Provider } from '../interfaces/provider.ts';
import { compactionChosen } from './settings/compaction-limit.ts';
import { clientWithTitles } from './wire/titles.ts';
import { accountIn, sessionIn } from './wire/identity.ts';
import { metersIn } from './wire/meters.ts';
import { ResponsesReply } from './wire/reply.ts';

const API = 'https://api.openai.com/v1';
const CHATGPT_BACKEND = 'https://chatgpt.com/backend-api/codex';

export const codexProvider: Provider = {
  recognises: (headers) => 'originator' in headers || 'chatgpt-account-id' in headers,
  upstreamFor: (headers) => (accountIn(headers) ? CHATGPT_BACKEND : API),
  basePath: '/v1',
  triesSockets: true,
  cacheLifetimeMs: CODEX_CACHE.paidWrites.lifetime.ms,
  routeOf: (path) => (/^\/+responses(?:\?|$)/.test(path) ? 'reply' : undefined),
  sessionIn,
  createClient: clientWithTitles,
  compactionChosen,
  createReplyParser: (_status, requestHeaders) => new ResponsesReply(requestHeaders),
  metersIn,
};
