import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { NOON, snapshotWith } from '../../test/app/snapshots.ts';
import { trayLook } from './tray-look.ts';

const look = (changes?: Record<string, unknown>) => trayLook(snapshotWith(changes), NOON);
const saving = (changes = {}) => look({ ...changes, settings: { trayTitle: 'saving' } });

const HOUR = 3_600_000;
const meter = (name, hours, hoursLeft, utilization, family = null) => ({
  name,
  lengthMs: hours * HOUR,
  resetsAt: NOON + hoursLeft * HOUR,
  utilization,
  family,
});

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
    expect(saving()).toMatchObject({ title: '$1.00', summary: 'Today: $3.00, saved $1.00 (25%)' });
    expect(saving({ today: { costUsd: 5, savedUsd: -1 } })).toMatchObject({
      title: '−$1.00',
      summary: 'Today: $5.00, lost $1.00 (25%)',
    });
  });

  it('leads with the limit for a subscriber, and keeps an API key’s dollars apart', () => {
    const plan = { calls: 5, use: 9, savedShare: 0.1, limits: [{ name: '5-hour', savedPoints: 2 }] };
    const today = { currency: 'plan', savedShare: 0.1, plan };
    const accounts = [{ meters: [meter('5-hour', 5, 1, 0.4), meter('weekly', 168, 20, 0.6)] }];
    expect(look({ today, accounts })).toMatchObject({
      image: 'idle-5-Template',
      title: '60%',
      summary: 'Weekly limit 60% used. Today: saved 2% of the 5-hour limit and saved $1.00 (25%)',
    });
    expect(saving({ today, accounts }).title).toBe('2%');
  });

  it('gives today’s cost, and no gauge, on a key', () => {
    expect(look()).toMatchObject({ image: 'idleTemplate', title: '$3.00' });
  });

  it('shows the limit that will run out first, among those that the live sessions draw on', () => {
    const accounts = [
      { id: 'a', client: 'claude', meters: [meter('5-hour', 5, 0.1, 0.8), meter('Fable weekly', 168, 90, 1, 'fable')] },
      { id: 'b', client: 'codex', meters: [meter('weekly', 168, 160, 0.4)] },
    ];
    const [claude, codex] = [
      { account: 'a', model: 'claude-opus-5-6' },
      { account: 'b', model: 'gpt' },
    ];
    expect(look({ accounts, live: [claude] }).summary).toMatch(/^Claude: 5-hour limit 80% used\./);
    expect(look({ accounts, live: [claude, codex] }).summary).toMatch(
      /^Codex: Weekly limit 40% used, on course to run out/,
    );
    expect(look({ accounts }).title).toBe('100%');
  });

  it('has an image, at both sizes, for every state and reading', () => {
    const images = new Set<string>();
    for (const changes of [{}, { status: { activeCalls: 1 } }, { paused: true }, { status: { trouble: 'Full' } }]) {
      for (let used = 0; used <= 110; used++) {
        images.add(look({ ...changes, accounts: [{ meters: [meter('5-hour', 5, 1, used / 100)] }] }).image);
      }
    }
    const files = [...images].flatMap((image) => [`${image}.png`, `${image}@2x.png`]);
    expect(readdirSync(new URL('../../build/icons/tray', import.meta.url))).toEqual(expect.arrayContaining(files));
    expect(images.size).toBe(20);
  });

  it('claims no saving on a day with no calls, or only unpriced ones', () => {
    expect(look({ today: { calls: 0, costUsd: 0 } })).toMatchObject({ title: '', summary: 'No calls today' });
    // The tenth call failed, and so was not billed.
    const today = { unpricedCalls: 9, costUsd: 0, baselineUsd: 0, savedUsd: 0 };
    expect(saving({ today })).toMatchObject({ title: '', summary: 'Today’s calls are unpriced' });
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
