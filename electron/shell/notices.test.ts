import { describe, expect, it } from 'vitest';
import { NOON, snapshotWith } from '../../test/app/snapshots.ts';
import { createNoticeFilter } from './notices.ts';

const HOUR = 3_600_000;

/** Gives a function from the next snapshot's changes to the text of its notices. */
function launchedWith(settings: object, first: object = {}) {
  const filter = createNoticeFilter();
  const next = (changes: object) =>
    filter(snapshotWith({ settings, ...changes }), NOON).map(({ title, body }) => `${title}: ${body}`);
  expect(next(first)).toEqual([]);
  return next;
}

const fiveHour = (utilization: number, resetsAt = NOON + HOUR) => ({
  accounts: [{ id: 'a', meters: [{ id: 'fiveHour', name: '5-hour', lengthMs: 5 * HOUR, utilization, resetsAt }] }],
});
const incident = (kind: string, message: string, at = NOON) => ({ kind, message, at });

describe('notifications', () => {
  it('tell once a day that the budget is reached', () => {
    const next = launchedWith({ dailyBudgetUsd: 5 });
    expect(next({ today: { costUsd: 5.2 } })).toEqual([
      'Daily budget reached: Today’s calls come to $5.20. Your budget is $5.00.',
    ]);
    expect(next({ today: { costUsd: 9 } })).toEqual([]);
    expect(next({ day: '2026-12-02', today: { costUsd: 6 } })).toHaveLength(1);
  });

  it('offer caps with the limit that is running out, and with no other', () => {
    const filter = createNoticeFilter();
    const settings = { notifyPlanLimit: true };
    filter(snapshotWith({ settings }), NOON);
    const caps = { effort: 'medium', subagentEffort: 'medium' };
    const noticesWith = (meter: string, used: number) => {
      const capOffer: any = { account: 'a', meter, caps, estimate: 'Some saved.' };
      return filter({ ...snapshotWith({ settings, ...fiveHour(used, NOON + 3 * HOUR) }), capOffer }, NOON);
    };
    const body = expect.stringMatching(/keep prompts and subagents at medium\? Some saved\.$/);
    expect(noticesWith('fiveHour', 0.6)).toMatchObject([{ body, caps }]);
    expect(noticesWith('weekly', 0.8)[0]).not.toHaveProperty('caps');
  });

  it('do not repeat at launch what was so already', () => {
    const over = { today: { costUsd: 9 } };
    expect(launchedWith({ dailyBudgetUsd: 5 }, over)(over)).toEqual([]);
  });

  it('tell of each plan threshold once in a window, however the meter wobbles', () => {
    const next = launchedWith({ notifyPlanLimit: true });
    expect(next(fiveHour(0.74))).toEqual([]);
    expect(next(fiveHour(0.76))).toEqual(['76% of your 5-hour limit is used: Resets in 1 h.']);
    expect([0.74, 0.8].flatMap((used) => next(fiveHour(used)))).toEqual([]);
    expect(next(fiveHour(0.96))).toHaveLength(1);
    expect(next(fiveHour(0.94))).toEqual([]);
    expect(next(fiveHour(0.8, NOON + 6 * HOUR))).toHaveLength(1);
  });

  it('tell of a fast start once, and say whose it is', () => {
    const next = launchedWith({ notifyPlanLimit: true });
    const week = (utilization: number) => ({
      accounts: [
        { id: 'a', name: 'Account 1', meters: [] },
        {
          id: 'b',
          name: 'Account 2',
          project: '/code/shop',
          meters: [{ id: 'weekly', name: 'weekly', lengthMs: 168 * HOUR, utilization, resetsAt: NOON + 162 * HOUR }],
        },
      ],
    });
    expect(next(week(0.1))).toEqual([]);
    expect(next(week(0.4))).toEqual([
      '40% of your weekly limit is used: Account 2, last used in shop. Runs out in 9 h at this pace. Resets in 6 d 18 h.',
    ]);
    expect(next(week(0.5))).toEqual([]);
  });

  it('never reach the budget by adding a plan’s list prices to billed dollars', () => {
    const next = launchedWith({ dailyBudgetUsd: 5 });
    const today = (billed: number) => ({ list: { calls: 1, costUsd: billed }, plan: { calls: 1, costUsd: 4 } });
    expect(next({ today: { ...today(4), costUsd: 8 } })).toEqual([]);
    expect(next({ today: today(6) })).toEqual([expect.stringContaining('billed calls come to $6.00')]);
  });

  it('tell of one incident of a kind a day', () => {
    const next = launchedWith({});
    const first = incident('upstream', 'No route.');
    expect(next({ incidents: [first] })).toEqual(['Plateau needs attention: No route.']);
    expect(next({ incidents: [incident('upstream', 'Reset.'), first] })).toEqual([]);
    expect(next({ day: '2026-12-02', incidents: [first] })).toEqual([]);
    expect(next({ day: '2026-12-02', incidents: [{ ...first, at: NOON + 24 * HOUR }] })).toHaveLength(1);
  });

  it('tell of a storage fault, which may never have been stored as an incident', () => {
    expect(launchedWith({})({ status: { trouble: 'The disk is full.' } })).toEqual([
      'Plateau needs attention: The disk is full.',
    ]);
  });

  it('stay silent when they are switched off', () => {
    const next = launchedWith({ notifyIncidents: false });
    expect(next({ today: { costUsd: 999 }, ...fiveHour(1), incidents: [incident('limit', 'Too big.')] })).toEqual([]);
  });
});
