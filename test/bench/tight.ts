// What `cap --when tight` does in simulated weeks. The rule was chosen on other seeds than these.
import { simulateWeeks } from '../support/weeks.ts';

const LOADS = { light: 0.35, usual: 0.5, heavy: 0.7 };

console.table(
  Object.fromEntries(
    Object.entries(LOADS).map(([name, load]) => {
      const figures = Object.entries(simulateWeeks({ users: 500, load, firstSeed: 10_000 }));
      return [name, Object.fromEntries(figures.map(([figure, value]) => [figure, Number(value.toFixed(3))]))];
    }),
  ),
);
