// What Claude Code 2.1.358 does differently from model to model. test/client/advice.fuzz.test.ts holds it to the client.
import { baseModelId } from '../../../core/cost/prices.ts';
import { type Effort, isAbove } from '../../../core/predictor/effort-steps.ts';
import { CURRENT_MODELS } from '../../../core/predictor/models.ts';
import { isMain, type UsedConversation } from '../../../core/use/use.ts';

/** The model that a family's name stands for, unless the user ties it to another. */
export function currentOf(family: string | undefined): string | undefined {
  return CURRENT_MODELS.find((current) => current.family === family)?.model;
}

/** What the client sends when nothing is set. */
export function defaultEffort(model: string): Effort {
  if (model.startsWith('claude-opus-4-7')) return 'xhigh';
  return /^claude-((opus|sonnet|haiku)-5-[5-9]|(fable|mythos)-5-[2-9])/.test(model) ? 'medium' : 'high';
}

/** What the client sends where that effort is asked for. Null for a model that takes none. */
export function effortSent(model: string, asked: Effort): Effort | null {
  if (/^claude-(3|(sonnet|haiku)-4(-5)?$|opus-4(-1)?$)/.test(model)) return null;
  if (model === 'claude-opus-4-5' && isAbove(asked, 'high')) return 'high';
  return model.endsWith('-4-6') && asked === 'xhigh' ? 'high' : asked;
}

/** The characters in a main thread's system prompt. Any other model gets the long wording. */
// biome-ignore format: a line for each family
const SYSTEM_PROMPT: Readonly<Record<string, number>> = {
  'claude-opus-5-6': 7200, 'claude-opus-5-5': 7200, 'claude-opus-5': 10_350, 'claude-opus-4-8': 6900,
  'claude-sonnet-5-6': 8400, 'claude-sonnet-5-5': 6950,
  'claude-fable-5-2': 11_700, 'claude-fable-5-1': 13_000, 'claude-fable-5': 11_250,
  'claude-haiku-5-5': 9750,
};
/** `more` is what the long wording adds to the tools and notices, and `bash` tells the two wordings apart. */
const LONG_WORDING = { systemPrompt: 28_400, more: 16_200, bash: 9000 };

/**
 * How many characters longer the conversation's preamble would be on another model. Nothing, unless it has the wording
 * that is known for its own model: another version of the client words things otherwise.
 */
export function preambleGrowth(conversation: UsedConversation, from: string, to: string): number {
  const isLong = (model: string): boolean => !Object.hasOwn(SYSTEM_PROMPT, baseModelId(model));
  const sizeOn = (model: string): number =>
    (isMain(conversation) ? (SYSTEM_PROMPT[baseModelId(model)] ?? LONG_WORDING.systemPrompt) : 0) +
    (isLong(model) ? LONG_WORDING.more : 0);
  const bash = conversation.preamble.find(({ kind, name }) => kind === 'tool' && name === 'Bash');
  const first = conversation.calls.find(({ kind }) => kind === 'turn');
  const isKnown = bash && first && bash.characters > LONG_WORDING.bash === isLong(first.model);
  return isKnown ? sizeOn(to) - sizeOn(from) : 0;
}
