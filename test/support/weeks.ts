// Weeks of made-up work on a plan, played with no caps, with caps always, and with caps only while a limit is tight.
// The habits are assumed, not measured. What a step of effort costs comes from the published runs.
import {
  ALL_CAPPED,
  NO_PRESSURE,
  type Pressure,
  pressureOf,
  SUBAGENTS_CAPPED,
} from '../../electron/core/caps/pressure.ts';
import { effortCostRatio } from '../../electron/core/predictor/effort-steps.ts';
import { seededDraws } from './fuzz.ts';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const WEEK = 7 * DAY;
const WEEKS = 8;
const PROMPTS_AN_HOUR = 10;
/** A limit's size is in 5-hour limits. */
const LIMITS = [
  { lengthMs: 5 * HOUR, size: 1 },
  { lengthMs: WEEK, size: 7 },
];

interface Prompt {
  at: number;
  main: number;
  subagents: number;
  /** When each limit's window ends. */
  resets: number[];
}

/** `load` is the share of a 5-hour limit that four hours of a typical user's work take. */
function userOf(seed: number, load: number): { prompts: Prompt[]; cappedCost: number } {
  const uniform = seededDraws(seed);
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const varied = (spread: number) => Math.exp(spread * normal() - spread ** 2 / 2);
  const ratios = effortCostRatio('claude-opus-5-6', uniform() < 0.25 ? 'xhigh' : 'high', 'medium');
  const cappedCost = ratios.low + uniform() * (ratios.high - ratios.low);
  const delegated = 0.29 + 0.23 * uniform();
  const [own, startHour, weekends, phase] = [
    load * varied(0.4),
    7 + 4 * uniform(),
    uniform() < 0.3 ? 0.6 : 0.1,
    uniform() * WEEK,
  ];
  const prompts: Prompt[] = [];
  let [ofWeek, shortReset] = [1, 0];
  for (let day = 0; day < 7 * WEEKS; day++) {
    const isWeekday = day % 7 < 5;
    if (day % 7 === 0) ofWeek = varied(0.35);
    if (uniform() > (isWeekday ? 0.92 : weekends)) continue;
    const ofDay = varied(0.35);
    let at = day * DAY + (startHour + 0.7 * normal()) * HOUR;
    const dayEnds = at + (isWeekday ? 5 + 5 * uniform() : 1 + 4 * uniform()) * HOUR;
    for (; at < dayEnds; at += (0.1 + uniform()) * HOUR) {
      const stretchEnds = Math.min(dayEnds, at + (0.5 + 2 * uniform()) * HOUR);
      const usual = (own * ofWeek * ofDay * varied(0.3)) / (4 * PROMPTS_AN_HOUR);
      for (; at < stretchEnds; at -= (Math.log(uniform()) * HOUR) / PROMPTS_AN_HOUR) {
        if (at >= shortReset) shortReset = at + 5 * HOUR;
        const main = usual * (1 - delegated) * varied(1);
        const subagents = uniform() < 0.3 ? ((usual * delegated) / 0.3) * varied(0.8) : 0;
        prompts.push({
          at,
          main,
          subagents,
          resets: [shortReset, (Math.floor((at + phase) / WEEK) + 1) * WEEK - phase],
        });
      }
    }
  }
  return { prompts, cappedCost };
}

function play({ prompts, cappedCost }: ReturnType<typeof userOf>, when: 'never' | 'always' | 'tight') {
  const meters = LIMITS.map((limit) => ({ ...limit, utilization: 0, resetsAt: 0, pressure: NO_PRESSURE as Pressure }));
  const [lockedOut, stepsIn] = [new Set<number>(), new Map<number, number>()];
  const capped = prompts.map(({ at, main, subagents, resets }) => {
    for (const [index, meter] of meters.entries()) {
      const resetsAt = resets[index];
      if (meter.resetsAt !== resetsAt) Object.assign(meter, { resetsAt, utilization: 0, pressure: NO_PRESSURE });
      // Meters are reported in whole percents.
      const pressure = pressureOf(
        { ...meter, utilization: Math.floor(meter.utilization * 100) / 100 },
        meter.pressure,
        at,
      );
      if (pressure && !meter.pressure) stepsIn.set(resetsAt, (stepsIn.get(resetsAt) ?? 0) + 1);
      meter.pressure = pressure;
      if (meter.utilization >= 1) lockedOut.add(resetsAt);
    }
    const pressure = {
      never: NO_PRESSURE,
      always: ALL_CAPPED,
      tight: Math.max(...meters.map((each) => each.pressure)),
    }[when];
    const [ofMain, ofSubagents] = [pressure >= ALL_CAPPED, pressure >= SUBAGENTS_CAPPED && subagents > 0];
    const cost = main * (ofMain ? cappedCost : 1) + subagents * (ofSubagents ? cappedCost : 1);
    if (meters.every(({ utilization }) => utilization < 1))
      for (const meter of meters) meter.utilization += cost / meter.size;
    return ofMain || ofSubagents;
  });
  return { lockedOut, capped, stepsIn };
}

export function simulateWeeks({ users, load, firstSeed }: { users: number; load: number; firstSeed: number }) {
  const total = {
    weeks: users * WEEKS,
    lockOuts: 0,
    avoidable: 0,
    avoided: 0,
    spared: 0,
    capped: 0,
    windows: 0,
    stepsIn: 0,
  };
  for (let seed = firstSeed; seed < firstSeed + users; seed++) {
    const user = userOf(seed, load);
    const [never, always, tight] = (['never', 'always', 'tight'] as const).map((when) => play(user, when));
    const avoidable = [...never.lockedOut].filter((window) => !always.lockedOut.has(window));
    const wouldLast = user.prompts.map(({ resets }) => resets.every((window) => !never.lockedOut.has(window)));
    total.lockOuts += never.lockedOut.size;
    total.avoidable += avoidable.length;
    total.avoided += avoidable.filter((window) => !tight.lockedOut.has(window)).length;
    total.spared += wouldLast.filter(Boolean).length;
    total.capped += tight.capped.filter((isCapped, index) => isCapped && wouldLast[index]).length;
    total.windows += tight.stepsIn.size;
    for (const count of tight.stepsIn.values()) total.stepsIn += count;
  }
  return {
    lockOutsAWeek: total.lockOuts / total.weeks,
    /** Of the lock-outs that `always` avoids. */
    avoided: total.avoided / total.avoidable,
    /** Of the prompts in windows that would have lasted anyway. */
    needlesslyCapped: total.capped / total.spared,
    /** In a window in which the caps stepped in at all. */
    stepsIn: total.stepsIn / total.windows,
  };
}
