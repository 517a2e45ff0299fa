import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from '../../../shared/api/client.ts';
import { settingsApi } from '../../../shared/api/settings.ts';
import { ScriptedClient } from '../mock/client.ts';
import { createPlaybook } from '../mock/playbook.ts';
import { startMockApi } from '../mock/server.ts';
import { startService } from '../../service/service.ts';
import type { Service, ServiceOptions } from '../../service/types.ts';
import type { Sample } from './sample.ts';
import { longSample } from './long-sample.ts';
import { SHOP_MODULES } from './long-sample-files.ts';
import { shortSample } from './short-sample.ts';
import { controlAddress } from '../../instance/discovery.ts';

export type DemoOptions = Pick<ServiceOptions, 'dataDir' | 'uiDir' | 'onCall'>;

export interface Demo {
  service: Service;
  /** Fills the history with a few sessions on earlier days. Call it before `play`. */
  playEarlierDays(): Promise<void>;
  /** Plays today's sessions, a call every `paceMs`. At 0 it does not wait, and dates the calls over the last minutes. */
  play(paceMs: number): Promise<void>;
  /** Any playing then rejects. */
  close(): Promise<void>;
}

/** Between calls, when someone is watching. */
export const PACE_MS = 500;

const TURNS_BEFORE_BREAK = 1;
const EARLIER_MODEL = 'claude-opus-4-8';
const DAY_MS = 86_400_000;
/** How far the clock moves for a call that is not played in real time. */
const CALL_MS = 9000;
/** Long enough for the cache to expire. */
const BREAK_MS = 4_500_000;
/** The subscription's meters rise with the mock's bill. */
const PLAN = { fiveHour: { start: 0.12, dollars: 40 }, week: { start: 0.31, dollars: 250 } };

function callsIn({ turns }: Sample): number {
  return turns.reduce((sum, { steps, subagent = [] }) => sum + steps.length + subagent.length, 0);
}

/** The real service in front of the mock API. Only the model and the client are scripted. */
export async function startDemo(options: DemoOptions): Promise<Demo> {
  const stopped = new AbortController();
  const { signal } = stopped;
  let behindMs = 0;
  const clock = (): number => Date.now() - behindMs;
  const used = ({ start, dollars }: typeof PLAN.week): number => Math.min(0.99, start + api.costUsd() / dollars);

  const playbook = createPlaybook();
  const plan = (): { fiveHour: number; week: number } => ({ fiveHour: used(PLAN.fiveHour), week: used(PLAN.week) });
  const api = await startMockApi({ model: playbook.model, now: clock, plan, keep: false });
  // A home of its own, so that nothing pressed in the demo can reach the user's settings or transcripts.
  const home = join(options.dataDir, 'home');
  const env = { HOME: home, CLAUDE_CONFIG_DIR: join(home, '.claude') };
  mkdirSync(env.CLAUDE_CONFIG_DIR, { recursive: true });
  writeFileSync(join(env.CLAUDE_CONFIG_DIR, 'settings.json'), `{ "model": "${EARLIER_MODEL}" }\n`);
  const service = await startService({ ...options, port: 0, upstream: api.url, demo: true, clock, env }).catch(
    async (error: unknown) => {
      await api.close();
      throw error;
    },
  );

  await createClient(controlAddress(service)).call(settingsApi.update, { onboarded: true });

  /** `afterTurn` is the place for a break. */
  async function playSample(
    { client: settings, files, turns }: Sample,
    paceMs: number,
    afterTurn?: (index: number) => void,
  ): Promise<void> {
    const beforeCall = async (): Promise<void> => {
      if (paceMs === 0) behindMs = Math.max(0, behindMs - CALL_MS);
      await sleep(paceMs, undefined, { signal });
    };
    const url = service.proxyUrl;
    const client = new ScriptedClient(
      { ...settings, url, login: 'subscription', lifetime: '1h', autoMode: true, beforeCall, signal },
      files,
    );
    for (const [index, { prompt, steps, subagent }] of turns.entries()) {
      playbook.cue(steps, client.sessionId);
      if (subagent) playbook.cueSubagent(subagent);
      await client.prompt(prompt);
      afterTurn?.(index);
    }
  }

  async function playEarlierDays(): Promise<void> {
    const days = [
      longSample('Try whole cents in the back-office modules, on a branch.', SHOP_MODULES.slice(-12)),
      shortSample('Why do the daily totals differ from the gauge?'),
      longSample('Redo the cents spike with one shared helper.', SHOP_MODULES.slice(-15)),
    ];
    for (const [index, sample] of days.entries()) {
      behindMs = (days.length - index) * DAY_MS;
      // An older model, so that there is advice to give.
      const client = {
        ...sample.client,
        model: sample.client.model?.includes('sonnet') ? sample.client.model : EARLIER_MODEL,
      };
      await playSample({ ...sample, client }, 0, () => (behindMs -= BREAK_MS));
    }
    behindMs = 0;
  }

  async function play(paceMs: number): Promise<void> {
    const long = longSample('Invoices are sometimes a cent out. Move all money from floats to whole cents.');
    const short = shortSample('Morning rain is counted on the day before. Find out why and fix it.');
    behindMs = BREAK_MS + (paceMs === 0 ? (callsIn(long) + callsIn(short)) * CALL_MS : 0);
    const back = Promise.withResolvers<void>();
    // On a plan, a checkpoint pays after a break in which the cache has expired.
    const first = playSample(long, paceMs, (index) => {
      if (index !== TURNS_BEFORE_BREAK - 1) return;
      behindMs -= BREAK_MS;
      back.resolve();
    });
    await Promise.all([first, back.promise.then(() => playSample(short, paceMs))]);
  }

  return {
    service,
    playEarlierDays,
    play,
    async close() {
      stopped.abort();
      await service.close(0);
      await api.close();
    },
  };
}
