// Advice that shortens what every call carries.
import { formatCount, formatTokens, listed } from '../../../../shared/format.ts';
import { sum } from '../../../core/predictor/statistics.ts';
import { isEnough } from '../../../core/use/enough.ts';
import { withShorterNotices } from '../../../models/sizes.ts';
import type { PreambleItem } from '../../../core/use/traits.ts';
import { callsIn, charactersIn, isMain, listsTools, sessionsIn, type UsedConversation } from '../../../core/use/use.ts';
import { preambleTokens } from '../../../models/sizes.ts';
import type { Entry } from '../../../edits/format.ts';
import { serverOf } from '../preamble.ts';
import { LATEST_SESSIONS } from './history.ts';
import { charactersCut } from './outcome.ts';
import { charactersSent } from './routing.ts';
import { type Facts, type Rule, setting } from './rule.ts';
import { remembered } from './setup.ts';

/**
 * The only built-in tools that advice may deny, each with what it is for. A tool that is not named here may be a safety
 * feature, or the agent's way of asking. Tools that share a purpose stay or go together.
 */
const OPTIONAL_TOOLS: ReadonlyMap<string, string> = new Map([
  ['Workflow', 'scripted workflows of many agents'],
  ['ScheduleWakeup', '/loop with no interval'],
  ['ReportFindings', "code review's list of findings"],
  ['ListAgents', 'listing other agents and sessions'],
  ['SendMessage', 'messages to other agents'],
  ['Monitor', 'watching a background command'],
  ['NotebookEdit', 'editing notebooks'],
  ['CronCreate', 'scheduled prompts'],
  ['CronDelete', 'scheduled prompts'],
  ['CronList', 'scheduled prompts'],
]);

/** "Never" takes more evidence than "often". */
const ENOUGH_FOR_NEVER = { sessions: 5, calls: 60 };
const SKILL_CHARACTERS = 150;
const INSTRUCTIONS = { large: 20_000, wanted: 10_000 };

const denial = (rule: string): Entry => ({ kind: 'item', path: ['permissions', 'deny'], value: rule });

/** Each item that the newest sessions carried and would still carry, at its newest size. */
export function carriedNow({ recent, setups }: Facts, kind: PreambleItem['kind']): PreambleItem[] {
  const latest = recent.filter((each) => isMain(each) && (kind !== 'tool' || listsTools(each)));
  const items = latest
    .slice(0, LATEST_SESSIONS)
    .flatMap(({ preamble, project }) =>
      preamble.filter((item) => item.kind === kind && charactersSent(item, setups(project)) > 0),
    );
  return [...new Map(items.toReversed().map((item) => [item.name, item])).values()];
}

function describeSize({ recent }: Facts, characters: number): string {
  const newest = recent.find(isMain);
  return `${formatTokens(newest ? preambleTokens(newest, characters, newest.calls.at(-1)?.model ?? '') : 0)} tokens`;
}

function describeWork(conversations: readonly UsedConversation[]): string {
  return `${formatCount(sessionsIn(conversations), 'session')} with ${formatCount(callsIn(conversations), 'call')}`;
}

export const unusedTools: Rule = (facts) => {
  const { recent, toolsCalled } = facts;
  const purposesUsed = new Set([...toolsCalled].map((name) => OPTIONAL_TOOLS.get(name)));
  const unused = carriedNow(facts, 'tool').filter(
    ({ name }) => OPTIONAL_TOOLS.has(name) && !purposesUsed.has(OPTIONAL_TOOLS.get(name)),
  );
  const names = unused.map(({ name }) => name);
  const isUnused = ({ kind, name }: PreambleItem): boolean => kind === 'tool' && names.includes(name);
  const unlisted = recent.filter((each) => isMain(each) && !listsTools(each));
  const offered = [...recent.filter(({ preamble }) => preamble.some(isUnused)), ...unlisted];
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
    remedy: { kind: 'settings', entries: names.map(denial) },
  };
};

export const unusedMcp: Rule = (facts) => {
  const { recent, toolsCalled } = facts;
  const used = new Set([...toolsCalled].map(serverOf));
  const offering = (server: string): UsedConversation[] =>
    recent.filter(({ preamble }) => preamble.some(({ kind, name }) => kind === 'mcp' && name === server));
  const unused = carriedNow(facts, 'mcp').filter(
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
    remedy: { kind: 'settings', entries: names.map((name) => denial(`mcp__${name}`)) },
  };
};

export const skillListing: Rule = (facts) => {
  const { recent, setups, project, history } = facts;
  const entries = [setting(['skillListingMaxDescChars'], SKILL_CHARACTERS)];
  const after = facts.after(entries);
  const cutIn = (items: readonly PreambleItem[], folder: string | null): number =>
    charactersCut(items, setups(folder), after(folder));
  const cuts = carriedNow(facts, 'skill').map((item) => cutIn([item], project));
  const long = cuts.filter((cut) => cut > 0);
  const carrying = recent.filter((each) => cutIn(each.preamble, history.projectOf(each)) > 0);
  if (long.length === 0 || !isEnough(carrying)) return undefined;
  return {
    title: `Cut each skill's description to ${SKILL_CHARACTERS} characters`,
    assumes: null,
    evidence: [
      `${formatCount(long.length, 'description runs', 'descriptions run')} past that, by ${describeSize(facts, sum(long))} in all, in ${describeWork(carrying)}.`,
    ],
    givesUp: 'The agent may less often pick a skill by itself. A skill that you name loads whole, as before.',
    remedy: { kind: 'settings', entries },
  };
};

export const instructions: Rule = (facts) => {
  const large = carriedNow(facts, 'instructions').filter(({ characters }) => characters > INSTRUCTIONS.large);
  const isLarge = (item: PreambleItem): boolean => large.some(({ name }) => name === item.name);
  if (!isEnough(facts.recent.filter(({ preamble }) => preamble.some(isLarge)))) return undefined;
  const wanted = `${formatCount(INSTRUCTIONS.wanted)} characters`;
  const excessIn = remembered(({ preamble }: UsedConversation) =>
    sum(preamble.filter(isLarge).map(({ characters }) => Math.max(0, characters - INSTRUCTIONS.wanted))),
  );
  return {
    title: `Shorten ${formatCount(large.length, 'very large instruction file')}`,
    assumes: `${wanted} can hold what every task needs`,
    evidence: large.map(({ name, characters }) => `${name}: ${describeSize(facts, characters)} on every call.`),
    givesUp: 'The agent sees what you move only when it loads it.',
    remedy: {
      kind: 'by-hand',
      steps: `Keep about ${wanted}, and move what only some tasks need into skills.`,
      change: (call, _recorded, conversation) =>
        call.kind === 'side' ? call : withShorterNotices(call, conversation, excessIn(conversation)),
    },
  };
};
