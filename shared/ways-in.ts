// The two ways in which Plateau reaches Claude Code.
import type { Currency } from './plan.ts';

export const WAYS_IN = ['proxy', 'mod'] as const;
export type WayIn = (typeof WAYS_IN)[number];

export const WAYS_COMPARED: readonly ({ topic: string } & Record<WayIn, string>)[] = [
  { topic: 'Your key or login', proxy: 'Passes through Plateau', mod: 'Never reaches Plateau' },
  { topic: 'Checkpoints', proxy: 'Whenever they pay, also in subagents', mod: 'Between turns, as the cache expires' },
  { topic: 'Switching off', proxy: 'Resends the full history once', mod: 'Free, and undoes no checkpoint' },
  { topic: 'Remote Control, desktop app', proxy: 'Off; not reached', mod: 'Expected to work' },
  { topic: 'Team, Enterprise, managed settings', proxy: 'Works', mod: 'Stays idle' },
];

/** On a plan nearly all of the saving is at a cold cache, which the mod reaches too. */
export function recommendedWay(currency: Currency, isModBlocked: boolean): WayIn {
  return currency === 'plan' && !isModBlocked ? 'mod' : 'proxy';
}

export function describeRecommendation(recommended: WayIn, modObstacle: string | null): string {
  if (modObstacle) return `The proxy is recommended: the mod would stay idle. ${modObstacle}`;
  return recommended === 'mod'
    ? 'The mod is recommended for your plan login: it saves nearly as much as the proxy, and your token stays with Claude Code.'
    : 'The proxy is recommended for an API key, where it saves more. On a Pro or Max plan, choose the mod.';
}

export const MOD_FILES_WARNING =
  "The mod's checkpoints are part of Claude Code's own history, and name files that Plateau keeps. Once those are deleted, the agent can no longer read what was folded.";

export const USE_THE_PROXY = 'The proxy works there: run `plateau connect --via proxy`.';
