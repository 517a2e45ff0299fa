// The difference between two groups' means, with an interval that allows for prompts of one session being alike.
import { sum } from '../../core/predictor/statistics.ts';

export interface Observation {
  session: string;
  isTreated: boolean;
  value: number;
}

export interface Comparison {
  value: number;
  /** Half the width of the 95% interval, and of the 99% one. */
  margin: number;
  wideMargin: number;
}

export const LEAST_SESSIONS = 5;

/** Student's quantile from the normal one, by the Cornish-Fisher expansion: within 1% from four degrees of freedom. */
function student(z: number, freedom: number): number {
  const terms = [
    (z ** 3 + z) / 4,
    (5 * z ** 5 + 16 * z ** 3 + 3 * z) / 96,
    (3 * z ** 7 + 19 * z ** 5 + 17 * z ** 3 - 15 * z) / 384,
  ];
  return z + sum(terms.map((term, index) => term / freedom ** (index + 1)));
}

/** By the jackknife, which leaves out one session at a time. Undefined until each group has enough sessions. */
export function compare(observations: readonly Observation[]): Comparison | undefined {
  const totalsOf = (some: readonly Observation[]) => {
    const treated = some.filter(({ isTreated }) => isTreated);
    const total = (group: readonly Observation[]): number => sum(group.map(({ value }) => value));
    return {
      treated: treated.length,
      others: some.length - treated.length,
      a: total(treated),
      b: total(some) - total(treated),
    };
  };
  const all = totalsOf(observations);
  const sessions = [...Map.groupBy(observations, ({ session }) => session).values()].map(totalsOf);
  const smallerGroup = Math.min(
    sessions.filter(({ treated }) => treated > 0).length,
    sessions.filter(({ others }) => others > 0).length,
  );
  if (smallerGroup < LEAST_SESSIONS) return undefined;
  const value = all.a / all.treated - all.b / all.others;
  const without = sessions.map(
    ({ a, b, treated, others }) => (all.a - a) / (all.treated - treated) - (all.b - b) / (all.others - others),
  );
  const freedom = sessions.length - 1;
  const error = Math.sqrt((freedom / sessions.length) * sum(without.map((each) => (each - value) ** 2)));
  return { value, margin: student(1.96, freedom) * error, wideMargin: student(2.576, freedom) * error };
}
