// Which model and strategy suit a forecast, and why.
import type { ModelForecast, Prediction } from '../../../shared/api/prediction.ts';
import { formatModel, formatPercent, formatUsd } from '../../../shared/format.ts';
import type { CostModel } from '../cost/cost-model.ts';
import { DEFAULT_MODEL } from './models.ts';

/** From here on a task is a candidate for projection. */
export const LONG_TASK_CALLS = 20;
const SHORT_TASK_CALLS = 5;
/** A task of middling length is worth being ready to project if it runs long this often. */
const READY_TO_PROJECT = 0.2;

/** How much of the default model's pass rate may be traded for a lower price: more where a second try costs little. */
const TOLERANCE = { short: 0.25, middling: 0.1, long: 0.03 };

export interface Outlook {
  /** Cheapest first. */
  models: readonly ModelForecast[];
  paidIn: CostModel;
  chanceOfLong: number;
  /** The session's context is already large enough for a checkpoint to pay. */
  largeContext: boolean;
  smallTaskPassRate: number;
}

const costOf = ({ planUse, costUsd }: ModelForecast): number => (planUse ?? costUsd).p50;

export function recommend(outlook: Outlook): Prediction['recommendation'] {
  const usual = outlook.models.find(({ model }) => model === DEFAULT_MODEL);
  if (!usual) throw new Error(`No forecast for ${DEFAULT_MODEL}`);
  const { p50 } = usual.calls;
  const length = p50 < SHORT_TASK_CALLS ? 'short' : p50 < LONG_TASK_CALLS ? 'middling' : 'long';
  const pick = outlook.models
    .filter(({ passRate }) => passRate >= usual.passRate - TOLERANCE[length])
    .reduce((cheapest, other) => (costOf(other) < costOf(cheapest) ? other : cheapest), usual);
  const projects =
    outlook.paidIn.currency === 'plan' || outlook.largeContext || outlook.chanceOfLong >= READY_TO_PROJECT;
  return {
    model: pick.model,
    strategy: projects ? 'auto' : 'compress',
    reason: `${whyModel(pick, usual, length, outlook)} ${whyStrategy(projects, outlook)}`,
  };
}

function whyModel(pick: ModelForecast, usual: ModelForecast, length: keyof typeof TOLERANCE, outlook: Outlook): string {
  const name = formatModel(pick.model);
  const points = `${Math.round(TOLERANCE[length] * 100)} points`;
  if (pick === usual) {
    return `A failed try at this would be dear, and no cheaper model comes within ${points} of ${name}'s pass rate.`;
  }
  const amount = (forecast: ModelForecast): string =>
    forecast.planUse ? outlook.paidIn.describe(costOf(forecast)) : formatUsd(costOf(forecast));
  const price = `${name} should cost about ${amount(pick)}, against ${amount(usual)} on ${formatModel(usual.model)}`;
  if (length === 'short') {
    const passed = formatPercent(outlook.smallTaskPassRate);
    return `This looks short, so a second try costs little, and even Haiku passed ${passed} of small benchmark tasks. ${price}.`;
  }
  return `${price}, and is the cheapest within ${points} of its pass rate.`;
}

function whyStrategy(projects: boolean, { paidIn, chanceOfLong, largeContext }: Outlook): string {
  if (paidIn.currency === 'plan') return 'On a plan a checkpoint pays after a break, however short the task.';
  if (largeContext) return 'The context is already large, so a checkpoint may pay.';
  const chance = `${formatPercent(chanceOfLong)} of prompts like it take ${LONG_TASK_CALLS} calls or more`;
  return projects
    ? `${chance}, where projection can pay.`
    : `Only ${chance}, so compression is enough unless the session goes on.`;
}
