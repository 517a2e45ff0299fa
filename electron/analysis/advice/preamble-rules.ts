// Advice that shortens what every call carries.
import { formatCount, formatTokens } from '../../../shared/format.ts';
import { serverOf } from '../../clients/claude/preamble.ts';
import type { PreambleItem } from '../../core/use/traits.ts';
import { levers, OPTIONAL_TOOLS } from '../../clients/claude/settings/levers.ts';
import { rangeOf, sum } from '../../core/predictor/statistics.ts';
import { splitPrompt } from '../../core/use/pricing.ts';
import { type Facts, type Finding, isEnough, listed, type Rule } from './rule.ts';
import {
  callsIn,
  charactersIn,
  isMain,
  listsTools,
  preambleTokens,
  sessionsIn,
  type UsedConversation,
} from '../../core/use/use.ts';

/** "Never" takes more evidence than "often". */
const ENOUGH_FOR_NEVER = { sessions: 5, calls: 60 };
/** What these sessions carried stands for what is set up now. */
const LATEST_SESSIONS = 5;
const SKILL_CHARACTERS = 150;
const INSTRUCTIONS = { large: 20_000, wanted: 10_000 };

function latest(conversations: readonly UsedConversation[]): UsedConversation[] {
  return conversations.filter(isMain).slice(0, LATEST_SESSIONS);
}

/** Each item that the newest sessions carried, at its newest size. */
function carriedNow(conversations: readonly UsedConversation[], kind: PreambleItem['kind']): PreambleItem[] {
  const items = latest(conversations).flatMap(({ preamble }) => preamble.filter((item) => item.kind === kind));
  return [...new Map(items.toReversed().map((item) => [item.name, item])).values()];
}

/** Takes characters off each item. */
function trimming(
  cut: (item: PreambleItem) => number,
  preambleOf = (conversation: UsedConversation): readonly PreambleItem[] => conversation.preamble,
): Finding['change'] {
  return (conversation) => {
    const characters = sum(preambleOf(conversation).map(cut));
    if (characters <= 0) return undefined;
    return (call) => {
      if (call.kind === 'side') return call;
      return { ...call, usage: splitPrompt(call.usage, preambleTokens(conversation, characters, call.model))[1] };
    };
  };
}

function sizeOf(conversation: UsedConversation, characters: number): number {
  return preambleTokens(conversation, characters, conversation.calls.at(-1)?.model ?? '');
}

function describeSize({ recent }: Facts, characters: number): string {
  const [newest] = latest(recent);
  return `${formatTokens(newest ? sizeOf(newest, characters) : 0)} tokens`;
}

function describeWork(conversations: readonly UsedConversation[]): string {
  return `${formatCount(sessionsIn(conversations), 'session')} with ${formatCount(callsIn(conversations), 'call')}`;
}

const gauge: Rule['gauge'] = {
  label: "A session's preamble",
  read(conversations) {
    const sizes = latest(conversations.filter(listsTools)).map((each) => sizeOf(each, charactersIn(each.preamble)));
    return sizes.length > 0 ? `${formatTokens(rangeOf(sizes).p50)} tokens` : undefined;
  },
};

export const unusedTools: Rule = {
  gauge,
  find(facts) {
    const { recent, toolsCalled } = facts;
    const itemised = recent.filter(listsTools);
    const purposesUsed = new Set([...toolsCalled].map((name) => OPTIONAL_TOOLS.get(name)));
    const unused = carriedNow(itemised, 'tool').filter(
      ({ name }) => OPTIONAL_TOOLS.has(name) && !purposesUsed.has(OPTIONAL_TOOLS.get(name)),
    );
    const names = unused.map(({ name }) => name);
    const isUnused = ({ kind, name }: PreambleItem): boolean => kind === 'tool' && names.includes(name);
    const unlisted = recent.filter((each) => isMain(each) && !listsTools(each));
    const offered = [...itemised.filter(({ preamble }) => preamble.some(isUnused)), ...unlisted];
    if (unused.length === 0 || !isEnough(offered, ENOUGH_FOR_NEVER)) return undefined;
    return {
      title: `Deny ${formatCount(unused.length, 'built-in tool')} that you never call`,
      assumes: null,
      evidence: [
        `${listed(names)}: ${describeSize(facts, charactersIn(unused))} on every call, and no use in ${describeWork(offered)}.`,
        ...(unlisted.length > 0
          ? [`${formatCount(unlisted.length, 'transcript')} of those list no tools, and are priced with today's.`]
          : []),
      ],
      givesUp: `The agent loses ${listed(names.flatMap((name) => OPTIONAL_TOOLS.get(name) ?? []))}.`,
      remedy: names.map(levers.denyTool),
      change: trimming(
        (item) => (isUnused(item) ? item.characters : 0),
        (conversation) => (isMain(conversation) && !listsTools(conversation) ? unused : conversation.preamble),
      ),
    };
  },
};

export const unusedMcp: Rule = {
  gauge,
  find(facts) {
    const { recent, toolsCalled } = facts;
    const used = new Set([...toolsCalled].map(serverOf));
    const offering = (server: string): UsedConversation[] =>
      recent.filter(({ preamble }) => preamble.some(({ kind, name }) => kind === 'mcp' && name === server));
    const unused = carriedNow(recent, 'mcp').filter(
      ({ name, guards }) => !guards && !used.has(name) && isEnough(offering(name), ENOUGH_FOR_NEVER),
    );
    const names = unused.map(({ name }) => name);
    if (unused.length === 0) return undefined;
    return {
      title: `Deny the tools of ${formatCount(unused.length, 'MCP server')} that you never call`,
      assumes: null,
      evidence: unused.map(
        ({ name, characters }) =>
          `${name}: ${describeSize(facts, characters)} on every call, and no use in ${describeWork(offering(name))}.`,
      ),
      givesUp: `The agent can no longer call ${listed(names)}.`,
      remedy: names.map(levers.denyServer),
      change: trimming(({ kind, name, characters }) => (kind === 'mcp' && names.includes(name) ? characters : 0)),
    };
  },
};

export const skillListing: Rule = {
  gauge,
  find(facts) {
    const excess = ({ kind, name, characters }: PreambleItem): number =>
      kind === 'skill' ? Math.max(0, characters - `- ${name}: \n`.length - SKILL_CHARACTERS) : 0;
    const long = carriedNow(facts.recent, 'skill').filter((item) => excess(item) > 0);
    const carrying = facts.recent.filter(({ preamble }) => preamble.some((item) => excess(item) > 0));
    if (long.length === 0 || !isEnough(carrying)) return undefined;
    return {
      title: `Cut each skill's description to ${SKILL_CHARACTERS} characters`,
      assumes: null,
      evidence: [
        `${formatCount(long.length, 'description runs', 'descriptions run')} past that, by ${describeSize(facts, sum(long.map(excess)))} in all, in ${describeWork(carrying)}.`,
      ],
      givesUp: 'The agent may less often pick a skill by itself. A skill that you name loads whole, as before.',
      remedy: [levers.skillDescriptions(SKILL_CHARACTERS)],
      change: trimming(excess),
    };
  },
};

export const instructions: Rule = {
  find(facts) {
    const large = carriedNow(facts.recent, 'instructions').filter(({ characters }) => characters > INSTRUCTIONS.large);
    const isLarge = (item: PreambleItem): boolean => large.some(({ name }) => name === item.name);
    if (!isEnough(facts.recent.filter(({ preamble }) => preamble.some(isLarge)))) return undefined;
    const wanted = `${formatCount(INSTRUCTIONS.wanted)} characters`;
    return {
      title: `Shorten ${formatCount(large.length, 'very large instruction file')}`,
      assumes: `${wanted} can hold what every task needs`,
      evidence: large.map(({ name, characters }) => `${name}: ${describeSize(facts, characters)} on every call.`),
      givesUp: 'The agent sees what you move only when it loads it.',
      remedy: `Keep about ${wanted}, and move what only some tasks need into skills.`,
      change: trimming((item) => (isLarge(item) ? Math.max(0, item.characters - INSTRUCTIONS.wanted) : 0)),
    };
  },
};
