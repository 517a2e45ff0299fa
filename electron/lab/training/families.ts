// Whether one family of models takes more calls than another. Only like work is compared: one repository's prompts
// after allowing for what each asked, or one benchmark under one agent.
import { FAMILIES, type Family } from '../../core/predictor/models.ts';
import type { FamilyShift } from '../../core/predictor/shipped.ts';
import { mean, sum } from '../../core/predictor/statistics.ts';
import type { HeldOut } from './calls.ts';
import type { Run } from './data.ts';

interface Observation {
  setting: string;
  family: string | null;
  logCalls: number;
}

/** In squared logarithms of calls: between families, between settings, and between runs. */
const VARIANCE = { prior: 0.03, setting: 0.1, run: 1 };

export function familyShifts(runs: readonly Run[], forecasts: readonly HeldOut[]): Record<Family, FamilyShift> {
  const observations: Observation[] = [
    ...forecasts.map(({ prompt, score }) => ({
      setting: prompt.group,
      family: prompt.model_class,
      logCalls: Math.log(prompt.calls) - score,
    })),
    ...runs
      .filter(({ source, turns }) => turns && !source.startsWith('sessions-'))
      .map((run) => ({
        setting: `${run.source} ${run.agent}`,
        family: run.model_class,
        logCalls: Math.log(run.turns ?? 1),
      })),
  ];
  const settings = [...Map.groupBy(observations, ({ setting }) => setting).values()];
  const shifts = FAMILIES.map((family) => [
    family,
    family === 'opus' ? { shift: 0, standardError: 0 } : shiftOf(family, settings),
  ]);
  return Object.fromEntries(shifts) as Record<Family, FamilyShift>;
}

/** The settings' differences from Opus, each weighed by its precision, and drawn toward none. */
function shiftOf(family: Family, settings: readonly Observation[][]): FamilyShift {
  const contrasts = settings.flatMap((setting) => {
    const of = (name: Family): number[] => setting.filter((run) => run.family === name).map(({ logCalls }) => logCalls);
    const [own, opus] = [of(family), of('opus')];
    if (own.length === 0 || opus.length === 0) return [];
    const variance = VARIANCE.setting + VARIANCE.run / own.length + VARIANCE.run / opus.length;
    return [{ difference: mean(own) - mean(opus), precision: 1 / variance }];
  });
  const precision = 1 / VARIANCE.prior + sum(contrasts.map((contrast) => contrast.precision));
  const shift = sum(contrasts.map((contrast) => contrast.difference * contrast.precision)) / precision;
  return { shift, standardError: precision ** -0.5 };
}
