// Which model, effort and strategy suit a forecast, and why. In public runs, choosing a model from a task's text did no
// better than chance, so the answer is the client's default unless the task is all but sure to be short.
import type { ModelForecast, Prediction } from '../../../shared/api/prediction.ts';
import { formatModel, formatPercent } from '../../../shared/format.ts';
import type { Currency } from '../../../shared/plan.ts';
import { DEFAULT_EFFORT, DEFAULT_MODEL, familyOf } from './models.ts';

/** From here on a task is a candidate for projection, and is priced as the published long runs were. */
export const LONG_TASK_CALLS = 20;
/** A task is all but sure to be short where no more than this share of those like it run long. */
const SURE_TO_BE_SHORT = 0.05;
/** A task of middling length is worth being ready to project if it runs long this often. */
const READY_TO_PROJECT = 0.2;

export interface Outlook {
  models: readonly ModelForecast[];
  currency: Currency;
  chanceOfLong: number;
  /** The session has a cache already, which another model could not read. */
  isUnderWay: boolean;
  /** The session's context is already large enough for a checkpoint to pay. */
  largeContext: boolean;
  smallTaskPassRate: number;
}

const costOf = ({ planUse, costUsd }: ModelForecast): number => (planUse ?? costUsd).p50;

export function recommend(outlook: Outlook): Prediction['recommendation'] {
  const { model, why } = chooseModel(outlook);
  const projects = outlook.currency === 'plan' || outlook.largeContext || outlook.chanceOfLong >= READY_TO_PROJECT;
  return {
    model,
    effort: DEFAULT_EFFORT,
    strategy: projects ? 'auto' : 'compress',
    reason: `${why} ${whyStrategy(projects, outlook)}`,
  };
}

function chooseModel({ models, chanceOfLong, isUnderWay, smallTaskPassRate }: Outlook): { model: string; why: string } {
  const usual = models.find(({ model }) => model === DEFAULT_MODEL);
  const smaller = models.find(({ model }) => familyOf(model) === 'sonnet');
  if (!usual || !smaller) throw new Error('The forecast lacks a current model.');
  if (isUnderWay) {
    return {
      model: usual.model,
      why: "That is the client's default. A session under way should keep the model that it has, or it loses its cache.",
    };
  }
  const [name, saved] = [formatModel(smaller.model), 1 - costOf(smaller) / costOf(usual)];
  if (chanceOfLong <= SURE_TO_BE_SHORT && saved > 0) {
    const safe = `even Haiku passed ${formatPercent(smallTaskPassRate)} of small benchmark tasks`;
    return {
      model: smaller.model,
      why: `This is very likely a short task. On those ${name} costs about ${formatPercent(saved)} less, and ${safe}.`,
    };
  }
  return {
    model: usual.model,
    why: "That is the client's default, as the text does not show this task to be short. On long tasks in public runs, Sonnet cost more than Opus for a like score, and more effort added much cost for little gain.",
  };
}

function whyStrategy(projects: boolean, { currency, chanceOfLong, largeContext }: Outlook): string {
  if (currency === 'plan') return 'On a plan a checkpoint pays after a break, however short the task.';
  if (largeContext) return 'The context is already large, so a checkpoint may pay.';
  const chance = `${formatPercent(chanceOfLong)} of prompts like it take ${LONG_TASK_CALLS} calls or more`;
  return projects
    ? `${chance}, where projection can pay.`
    : `${chance}, so compression is enough unless the session goes on.`;
}
