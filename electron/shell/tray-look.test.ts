import { describe, expect, it } from 'vitest';
import { NOON, snapshotWith } from '../../test/app/snapshots.ts';
import { trayLook } from './tray-look.ts';

const look = (changes?: Record<string, unknown>) => trayLook(snapshotWith(changes));

describe('the tray icon', () => {
  it('shows trouble before pause, and pause before work', () => {
    expect(look().state).toBe('idle');
    expect(look({ status: { activeCalls: 2 } }).state).toBe('working');
    expect(look({ status: { activeCalls: 2 }, paused: true }).state).toBe('paused');
    expect(look({ status: { activeCalls: 2, trouble: 'The disk is full.' }, paused: true }).state).toBe('trouble');
  });

  it('shows an incident until a later call comes', () => {
    expect(look({ incidents: [{ at: NOON + 5 }] }).state).toBe('trouble');
    expect(look({ incidents: [{ at: NOON - 5 }] }).state).toBe('idle');
  });

  it('shows trouble, and no stale figure, when the figures cannot be read', () => {
    expect(trayLook(undefined)).toMatchObject({ state: 'trouble', title: '' });
  });

  it('gives today’s saving, and a loss as a loss', () => {
    expect(look()).toMatchObject({ title: '$1.00', summary: 'Today: $3.00, saved $1.00 (25%)' });
    expect(look({ today: { costUsd: 5, savedUsd: -1 } })).toMatchObject({
      title: '−$1.00',
      summary: 'Today: $5.00, lost $1.00 (25%)',
    });
  });

  it('leads with the limit for a subscriber, and keeps an API key’s dollars apart', () => {
    const plan = { calls: 5, use: 9, savedShare: 0.1, limits: [{ name: '5-hour', savedPoints: 2 }] };
    const today = { currency: 'plan', savedShare: 0.1, plan };
    const meters = [
      { name: '5-hour', utilization: 0.4 },
      { name: 'weekly', utilization: 0.6 },
    ];
    expect(look({ today, accounts: [{ meters }] })).toMatchObject({
      title: '10%',
      summary: 'Today: saved 2% of the 5-hour limit and saved $1.00 (25%). Weekly limit at 60%',
    });
  });

  it('claims no saving on a day with no calls, or only unpriced ones', () => {
    expect(look({ today: { calls: 0 } })).toMatchObject({ title: '', summary: 'No calls today' });
    // The tenth call failed, and so was not billed.
    const today = { unpricedCalls: 9, costUsd: 0, baselineUsd: 0, savedUsd: 0 };
    expect(look({ today })).toMatchObject({ title: '', summary: 'Today’s calls are unpriced' });
  });

  it('can give the context size of the session that called last, or nothing', () => {
    const live = [
      { lastAt: 1, contextTokens: 9000 },
      { lastAt: 2, contextTokens: 48_200 },
    ];
    expect(look({ live, settings: { trayTitle: 'context' } }).title).toBe('48.2K');
    expect(look({ settings: { trayTitle: 'context' } }).title).toBe('');
    expect(look({ live, settings: { trayTitle: 'none' } }).title).toBe('');
  });
});
