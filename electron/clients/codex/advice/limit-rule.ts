// Advice that needs no proxy: a lower size at which Codex summarises its history.
import { formatCount, formatTokens } from '../../../../shared/format.ts';
import { promptTokens } from '../../../../shared/usage.ts';
import { isEnough } from '../../../core/use/enough.ts';
import { estimatedCost } from '../../../core/use/estimates.ts';
import { costOfAll } from '../../../core/use/pricing.ts';
import { sessionsIn, turnsOf, type UsedCall, type UsedConversation } from '../../../core/use/use.ts';
import type { Finding, Work } from '../../interfaces/adviser.ts';
import { compactedAt, REREAD } from './compact-sooner.ts';

export const LIMIT_KEY = 'model_auto_compact_token_limit';

/** Highest first. Below the last, a summary would come every few files. */
const LIMITS = [200_000, 150_000, 120_000, 100_000] as const;
/** Each summary loses something, so the advice is the highest limit that gives this share of the best saving. */
const ENOUGH_OF_BEST = 0.75;

/** `current` is the limit that the settings name. A user who has lowered it has chosen, and is left alone. */
export function limitFor({ recent, costs }: Work, current: unknown): number | undefined {
  if (!isEnough(recent) || (typeof current === 'number' && current <= LIMITS[0])) return undefined;
  const whole = costOfAll(recent, costs);
  const costAt = (limit: number): number =>
    recent.reduce((total, { calls }) => total + estimatedCost(compactedAt(calls, limit), costs).middle, 0);
  const savings = LIMITS.map((limit) => ({ limit, saved: whole - costAt(limit) }));
  const best = Math.max(...savings.map(({ saved }) => saved));
  return savings.find(({ saved }) => saved > 0 && saved >= ENOUGH_OF_BEST * best)?.limit;
}

/** A project's own file is shared with everyone who has the project, so Plateau does not write to it. */
export function findingFor(limit: number, { recent }: Work, project: string | null): Finding {
  const long = recent.filter((conversation) => largestPrompt([conversation]) >= limit);
  const added = long.reduce(
    (total, { calls }) => total + summariesIn(compactedAt(calls, limit)) - summariesIn(calls),
    0,
  );
  const size = `${formatTokens(limit)} tokens`;
  const steps = `Put ${LIMIT_KEY} = ${limit} at the top of .codex/config.toml in ${project}.`;
  return {
    id: 'compact-sooner',
    title: `Have Codex summarise its history at ${size}`,
    assumes: `after each summary the agent reads at most ${formatTokens(2 * REREAD.tokens)} tokens again, and otherwise works as it did`,
    evidence: [
      `${formatCount(sessionsIn(long))} of ${formatCount(sessionsIn(recent), 'session')} grew past ${size}, the largest to ${formatTokens(largestPrompt(long))}. Every call pays for the whole history again.`,
      "Plateau's checkpoints save on the same tokens, so the two savings do not add up.",
    ],
    givesUp: `Codex would have summarised ${formatCount(added, 'more time')}. Each summary makes you wait, and drops file contents, output and details for good, where a checkpoint saves what it leaves out.`,
    remedy:
      project === null
        ? { kind: 'settings', entries: [{ kind: 'value', path: [LIMIT_KEY], value: limit }] }
        : { kind: 'by-hand', steps, change: (call) => call },
  };
}

export function summariesIn(calls: readonly UsedCall[]): number {
  return calls.filter(({ kind }) => kind === 'compaction').length;
}

export function largestPrompt(conversations: readonly UsedConversation[]): number {
  return conversations.flatMap(turnsOf).reduce((most, { usage }) => Math.max(most, promptTokens(usage)), 0);
}
