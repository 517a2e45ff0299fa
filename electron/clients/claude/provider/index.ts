// Anthropic's Messages API, as Claude Code calls it.
import { compactionChosen } from '../settings/compaction-window.ts';
import { DEFAULT_UPSTREAM } from '../../../install/addresses.ts';
import type { Provider } from '../../interfaces/provider.ts';
import { watchedClient } from '../watched.ts';
import { sessionIn } from '../wire/client.ts';
import { planIn } from '../wire/plan-headers.ts';
import { MessagesReply } from '../wire/reply.ts';

export const claudeProvider: Provider = {
  recognises: (headers) => 'anthropic-version' in headers,
  upstreamFor: () => DEFAULT_UPSTREAM,
  basePath: '',
  triesSockets: false,
  routeOf(path) {
    const match = /^\/+v1\/messages(\/count_tokens)?(?:\?|$)/.exec(path);
    if (!match) return undefined;
    return match[1] ? 'count' : 'reply';
  },
  sessionIn,
  createClient: watchedClient,
  compactionChosen,
  createReplyParser: (status) => new MessagesReply(status),
  metersIn: planIn,
};
