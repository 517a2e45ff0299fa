// A subagent's first call finds the start of its prompt in the cache, if another conversation of its session has just
// sent the same tools to the same model. So moving one subagent can cost another that hit, and denying a tool that only
// the main thread has can bring one.
import { promptTokens } from '../../../../shared/usage.ts';
import type { EstimatedCall } from '../../../core/use/estimates.ts';
import { charactersIn, startOf, type UsedConversation } from '../../../core/use/use.ts';
import { preambleTokens } from '../../../models/sizes.ts';
import { type History, routeUnder, type Stretch } from './history.ts';
import { preambleGrowth } from './models.ts';
import { charactersSent } from './routing.ts';
import { remembered, type Setups } from './setup.ts';

/** The shorter of the cache's two lifetimes, which is the subagents'. */
const WARM_MS = 300_000;

/** How far two prompts agree. Subagents of one kind have the same system prompt. */
const SHARED = { nothing: 0, tools: 1, toolsAndSystem: 2 };

/** Gives a function that corrects a subagent's first call, once that has been moved and shortened. */
export function sharedCacheUnder(
  { stretches }: History,
  [before, after]: readonly [Setups, Setups],
): (conversation: UsedConversation, first: EstimatedCall) => EstimatedCall {
  const sessions = Map.groupBy(stretches, ({ conversation }) => conversation.sessionId);
  const [was, is] = [prefixesUnder(before), prefixesUnder(after)];
  return (conversation, first) => {
    const session = sessions.get(conversation.sessionId) ?? [];
    const own = session.find((stretch) => stretch.conversation === conversation);
    if (!own?.parent) return first;
    const start = startOf(conversation);
    const warm = session.filter(({ calls }) => start - (calls.findLast(({ at }) => at < start)?.at ?? 0) < WARM_MS);
    const sharedBy = (prefixOf: typeof was): number =>
      Math.max(SHARED.nothing, ...warm.map((other) => agreement(prefixOf(own), prefixOf(other))));
    const [had, has] = [sharedBy(was), sharedBy(is)];
    if (had === has) return first;

    const system = charactersIn(conversation.preamble.filter(({ kind }) => kind === 'system'));
    const tools = is(own).toolCharacters + preambleGrowth(conversation, own.route.model, first.model);
    const characters = [0, tools, tools + system][has] ?? 0;
    const tokens = Math.min(preambleTokens(conversation, characters, first.model), promptTokens(first.usage));
    const { cacheRead, cacheWrite1h } = first.usage;
    const write = cacheWrite1h > 0 ? 'cacheWrite1h' : 'cacheWrite5m';
    const gained =
      has > had ? Math.min(first.usage[write], Math.max(0, tokens - cacheRead)) : Math.min(0, tokens - cacheRead);
    return { ...first, usage: { ...first.usage, cacheRead: cacheRead + gained, [write]: first.usage[write] - gained } };
  };
}

interface Prefix {
  model: string;
  /** Empty where the transcript does not list them. */
  tools: string;
  toolCharacters: number;
  agentType: string | null;
}

function prefixesUnder(setups: Setups): (stretch: Stretch) => Prefix {
  return remembered((stretch: Stretch) => {
    const { conversation, project, job } = stretch;
    const sent = conversation.preamble.filter((item) => item.kind === 'tool' && charactersSent(item, setups(project)));
    return {
      model: routeUnder(stretch, setups).model,
      tools: sent.map(({ name }) => name).join(),
      toolCharacters: charactersIn(sent),
      agentType: job.kind === 'main' ? null : job.agentType,
    };
  });
}

function agreement(one: Prefix, other: Prefix): number {
  if (one.model !== other.model || one.tools !== other.tools) return SHARED.nothing;
  if (one.agentType === other.agentType) return SHARED.toolsAndSystem;
  return one.tools ? SHARED.tools : SHARED.nothing;
}
