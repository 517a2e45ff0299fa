// A cap is a ceiling that the user sets on effort, or on a subagent's model.
import { z } from 'zod';
import { formatModel } from './format.ts';

export const CAPS = {
  effort: { label: 'Effort of prompts', kind: 'effort' },
  subagentEffort: { label: 'Effort of subagents', kind: 'effort' },
  exploreModel: { label: 'Explore’s model', kind: 'model' },
  subagentModel: { label: 'Model of subagents that name none', kind: 'model' },
  /** No ceiling, but a setting to try: it holds only in the trial, and may be above what was asked for. */
  trialEffort: { label: 'In the trial, effort on the smaller model', kind: 'effort' },
} as const;
export type CapName = keyof typeof CAPS;
export const CAP_NAMES = Object.keys(CAPS) as CapName[];

export const WHENS = ['always', 'tight'] as const;
export type When = (typeof WHENS)[number];
export const WHEN_WORDS: Record<When, string> = { always: 'always', tight: 'while a limit is running out' };

/** As a project's value, it exempts the project from the user's cap. */
export const NO_CAP = 'none';

const value = z.string().max(100).nullable();

/** What the user has set, for all projects or for one. Null is unset: a project then follows the user. */
export const capsSchema = z.object({
  effort: value,
  subagentEffort: value,
  exploreModel: value,
  subagentModel: value,
  trialEffort: value,
  when: z.enum(WHENS).nullable(),
});
export type Caps = z.infer<typeof capsSchema>;

export const NO_CAPS: Readonly<Caps> = {
  effort: null,
  subagentEffort: null,
  exploreModel: null,
  subagentModel: null,
  trialEffort: null,
  when: null,
};

export function hasCap(caps: Partial<Caps>): boolean {
  return CAP_NAMES.some((name) => name !== 'trialEffort' && caps[name] && caps[name] !== NO_CAP);
}

/** `next-prompt` ends with the next prompt that the user types. */
export const LIFTS = ['next-prompt', 'session'] as const;
export type Lift = (typeof LIFTS)[number];

/** What became of a turn that asked for more than a cap allows. */
export const CAP_OUTCOMES = ['lowered', 'withheld', 'lifted', 'not-tight', 'keeps-cache'] as const;
export type CapOutcome = (typeof CAP_OUTCOMES)[number];

export const demandSchema = z.object({ model: z.string(), effort: z.string().nullable() });
/** The model and the effort of a turn. The effort is null on a model that takes none. */
export type Demand = z.infer<typeof demandSchema>;

export function formatCapValue(name: CapName, value: string): string {
  return CAPS[name].kind === 'model' && value !== NO_CAP ? value.charAt(0).toUpperCase() + value.slice(1) : value;
}

const SHORT_WORDS: Record<CapName, string> = {
  effort: 'prompts at',
  subagentEffort: 'subagents at',
  exploreModel: 'Explore on',
  subagentModel: 'subagents on',
  trialEffort: 'the smaller model at',
};

/** Such as "prompts at medium, Explore on Haiku". */
export function describeCaps(caps: Partial<Caps>): string {
  const words = CAP_NAMES.flatMap((name) => {
    const value = caps[name];
    return value && value !== NO_CAP ? `${SHORT_WORDS[name]} ${formatCapValue(name, value)}` : [];
  });
  return words.join(', ').replace(/^prompts at (\w+), subagents at \1\b/, 'prompts and subagents at $1');
}

export function describeDemand({ model, effort }: Demand): string {
  return effort ? `${formatModel(model)} at ${effort}` : formatModel(model);
}

const OUTCOME_WORDS: Record<Exclude<CapOutcome, 'lowered'>, string> = {
  withheld: 'The trial withholds the caps from this prompt.',
  lifted: 'You lifted the caps.',
  'not-tight': 'No limit is running out fast enough for the cap to hold.',
  'keeps-cache': 'Here a change of effort would write the whole cache again.',
};

export function describeOutcome(turn: { asked: Demand; sent: Demand; outcome: CapOutcome }): string {
  const { asked, sent, outcome } = turn;
  return outcome === 'lowered'
    ? `Asked for ${describeDemand(asked)}, and sent as ${describeDemand(sent)}.`
    : `Sent as asked, ${describeDemand(asked)}. ${OUTCOME_WORDS[outcome]}`;
}

export function describeOffer({
  caps,
  estimate,
  loadsMod,
}: {
  caps: Caps;
  estimate: string;
  loadsMod: boolean;
}): string {
  const mod = loadsMod ? ' This loads Plateau’s mod: resume open sessions to get it.' : '';
  return `Whenever a limit runs short, keep ${describeCaps(caps)}? ${estimate}${mod}`;
}
