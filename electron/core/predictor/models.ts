// The models that a forecast compares. No public run of any of them exists yet, so each rests on a relative.

export const FAMILIES = ['haiku', 'sonnet', 'opus', 'fable'] as const;
export type Family = (typeof FAMILIES)[number];

export interface CurrentModel {
  model: string;
  family: Family;
  /** The newest of its family with graded runs in the training data. */
  measuredAs: string;
}

/** Cheapest first. */
export const CURRENT_MODELS: readonly CurrentModel[] = [
  { model: 'claude-haiku-5-5', family: 'haiku', measuredAs: 'claude-haiku-4-5' },
  { model: 'claude-sonnet-5-6', family: 'sonnet', measuredAs: 'claude-sonnet-4-6' },
  { model: 'claude-opus-5-6', family: 'opus', measuredAs: 'claude-opus-4-8' },
  { model: 'claude-fable-5-2', family: 'fable', measuredAs: 'claude-fable-5' },
];

/** What a session runs on, and at what effort, unless the user chooses otherwise. */
export const DEFAULT_MODEL = 'claude-opus-5-6';
export const DEFAULT_EFFORT = 'medium';

export function familyOf(model: string): Family | undefined {
  return FAMILIES.find((family) => model.includes(family));
}
