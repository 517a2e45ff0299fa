// Stored forecasts beside their outcomes, as the dashboard shows them.
import type { Accuracy, Calibration, PromptForecast } from '../../../shared/api/prediction.ts';
import type { StoredForecast } from '../../store/forecasts.ts';
import { callsRange } from '../../core/predictor/calls.ts';
import { bandOf } from '../../core/predictor/cost.ts';
import { callsStillNeeded } from './forecaster.ts';
import { SHIPPED } from '../../core/predictor/shipped.ts';
import { accuracyOf, rangeOf } from '../../core/predictor/statistics.ts';

/** The least forecast in each group. */
const GROUPS = [1, 3, 5, 10, 20];

export function describePrompts(
  forecasts: readonly StoredForecast[],
  checkpointTimes: readonly number[],
): PromptForecast[] {
  return forecasts.map((forecast, place) => {
    const { promptIndex, at, expected, calls, finished } = forecast;
    const next = forecasts[place + 1];
    const state = finished ? 'finished' : next ? 'interrupted' : 'running';
    return {
      position: promptIndex + 1,
      at,
      expected,
      calls,
      state,
      revised: state === 'running' ? calls + Math.round(callsStillNeeded(forecast, calls)) : null,
      checkpoints: checkpointTimes.filter((time) => time >= at && time < (next?.at ?? Infinity)).length,
    };
  });
}

export function calibrationOf(finished: readonly StoredForecast[]): Calibration {
  const asShipped = finished.map((past) => ({
    ...past,
    expected: callsRange(SHIPPED.calls.context, past.shippedScore),
  }));
  const byGroup = [...Map.groupBy(finished, ({ expected }) => bandOf(GROUPS, expected.p50))];
  const byProject = [...Map.groupBy(finished, ({ project }) => project)];
  return {
    adapted: finished.length > 0 ? score(finished) : null,
    shipped: finished.length > 0 ? score(asShipped) : null,
    published: SHIPPED.accuracy,
    seeded: finished.filter(({ seededAt }) => seededAt !== null).length,
    groups: byGroup
      .sort(([a], [b]) => a - b)
      .map(([group, prompts]) => ({
        label: labelOf(group),
        prompts: prompts.length,
        expected: rangeOf(prompts.map(({ expected }) => expected.p50)).p50,
        actual: rangeOf(prompts.map(({ calls }) => calls)),
      })),
    projects: byProject
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([project, prompts]) => ({ project, accuracy: score(prompts) })),
  };
}

function score(prompts: readonly StoredForecast[]): Accuracy {
  return accuracyOf(prompts.map(({ expected, calls }) => ({ expected, actual: calls })));
}

function labelOf(group: number): string {
  const next = GROUPS[group + 1];
  return next === undefined ? `${GROUPS[group]} or more` : `${GROUPS[group]} to ${next - 1}`;
}
