import { type CodexSample, linksSample, loggingSample } from './codex-samples.ts';
import { startClaudePlayer, startCodexPlayer, type Turns } from './players.ts';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from '../../../shared/api/client.ts';
import { settingsApi } from '../../../shared/api/settings.ts';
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
  /**
   * Plays today's sessions: at once up to a break, and from there a call every `paceMs`. `onLive` is called when each
   * has made a call after the break, and so has a figure to show.
   */
  play(paceMs: number, onLive?: () => void): Promise<void>;
  /** Any playing then rejects. */
  close(): Promise<void>;
}

/** Between calls, when someone is watching. */
export const PACE_MS = 500;

const EARLIER_MODEL = 'claude-opus-4-8';
const HOUR_MS = 3_600_000;
/** How far the clock moves for a call that is not played in real time. */
const CALL_MS = 9000;
/** Long enough for either cache to expire. */
const BREAK_MS = 4_500_000;
/** Five-hour windows are counted back from this too, so the current one has two hours left. */
const WEEK_LEFT_MS = 72 * HOUR_MS;

type AnySample = Sample | CodexSample;

/** The real service in front of the mock APIs. Only the models and the clients are scripted. */
export async function startDemo(options: DemoOptions): Promise<Demo> {
  const stopped = new AbortController();
  const { signal } = stopped;
  let behindMs = 0;
  const clock = (): number => Date.now() - behindMs;
  const setting = { now: clock, planResetsAt: Date.now() + WEEK_LEFT_MS };
  const [claude, codex] = await Promise.all([startClaudePlayer(setting), startCodexPlayer(setting)]);
  const closeMocks = (): Promise<unknown> => Promise.all([claude.close(), codex.close()]);

  const service = await startService({
    ...options,
    port: 0,
    upstream: claude.upstream,
    codexPort: 0,
    codexUpstream: codex.upstream,
    demo: true,
    clock,
    env: homeIn(options.dataDir),
  }).catch(async (error: unknown) => {
    await closeMocks();
    throw error;
  });
  await createClient(controlAddress(service)).call(settingsApi.update, { onboarded: true });

  function open(sample: AnySample, beforeCall: () => Promise<void>): Turns {
    return 'files' in sample
      ? claude.open(sample, { url: service.proxyUrl, beforeCall, signal })
      : codex.open(sample, { url: `http://127.0.0.1:${service.codexPort}/v1`, beforeCall, signal });
  }

  function hurry(): Promise<void> {
    behindMs = Math.max(0, behindMs - CALL_MS);
    return sleep(0, undefined, { signal });
  }

  async function playEarlierDays(): Promise<void> {
    for (const [hoursAgo, sample] of earlierSamples()) {
      behindMs = hoursAgo * HOUR_MS;
      for (const turn of open(sample, hurry)) {
        await turn();
        behindMs -= BREAK_MS;
      }
    }
    behindMs = 0;
  }

  async function play(paceMs: number, onLive?: () => void): Promise<void> {
    let isLive = false;
    const sessions = todaysSamples().map((sample) => {
      const answered = Promise.withResolvers<void>();
      let liveCalls = 0;
      const turns = open(sample, () => {
        if (!isLive) return hurry();
        if (liveCalls++ > 0) answered.resolve();
        return paceMs === 0 ? hurry() : sleep(liveCalls > 1 ? paceMs : 0, undefined, { signal });
      });
      // On a plan, a checkpoint pays after a break in which the cache has expired.
      const split = turns.length > 1 ? 1 : 0;
      const calls = (some: AnySample['turns']): number => some.reduce((sum, turn) => sum + callsIn(turn), 0);
      const counts = { before: calls(sample.turns.slice(0, split)), after: calls(sample.turns.slice(split)) };
      return { before: turns.slice(0, split), after: turns.slice(split), counts, answered: answered.promise };
    });
    const lengthOf = (part: 'before' | 'after'): number =>
      CALL_MS * sessions.reduce((sum, { counts }) => sum + counts[part], 0);

    const afterMs = paceMs === 0 ? lengthOf('after') : 0;
    behindMs = lengthOf('before') + BREAK_MS + afterMs;
    await Promise.all(sessions.map(({ before }) => inOrder(before)));
    [behindMs, isLive] = [afterMs, true];
    void Promise.all(sessions.map(({ answered }) => answered)).then(onLive);
    await Promise.all(sessions.map(({ after }) => inOrder(after)));
  }

  return {
    service,
    playEarlierDays,
    play,
    async close() {
      stopped.abort();
      await service.close(0);
      await closeMocks();
    },
  };
}

/** A home of its own, so that nothing pressed in the demo can reach the user's settings or transcripts. */
function homeIn(dataDir: string): Record<string, string> {
  const home = join(dataDir, 'home');
  const env = { HOME: home, CLAUDE_CONFIG_DIR: join(home, '.claude'), CODEX_HOME: join(home, '.codex') };
  for (const folder of Object.values(env)) mkdirSync(folder, { recursive: true });
  writeFileSync(join(env.CLAUDE_CONFIG_DIR, 'settings.json'), `{ "model": "${EARLIER_MODEL}" }\n`);
  return env;
}

/** Each falls within one five-hour window, so that the size of the limits can be learnt from it. */
function earlierSamples(): [hoursAgo: number, AnySample][] {
  // So that there is advice to give.
  const onOlderModel = (sample: Sample): Sample => ({ ...sample, client: { ...sample.client, model: EARLIER_MODEL } });
  return [
    [72, onOlderModel(longSample('Try whole cents in the back-office modules, on a branch.', SHOP_MODULES.slice(-12)))],
    [62, loggingSample('Log each new record, as a trial on staging.', SHOP_MODULES.slice(-16))],
    [47, onOlderModel(shortSample('Why do the daily totals differ from the gauge?'))],
    [32, loggingSample('Redo the logging with the ids in a field of their own.', SHOP_MODULES.slice(-18))],
    [22, onOlderModel(longSample('Redo the cents spike with one shared helper.', SHOP_MODULES.slice(-15)))],
  ];
}

function todaysSamples(): AnySample[] {
  return [
    longSample('Invoices are sometimes a cent out. Move all money from floats to whole cents.'),
    loggingSample('Creating a record leaves no trace. Log it in every module.'),
    shortSample('Morning rain is counted on the day before. Find out why and fix it.'),
    linksSample('The link check fails on main. Fix it.'),
  ];
}

function callsIn(turn: AnySample['turns'][number]): number {
  return turn.steps.length + ('subagent' in turn ? (turn.subagent?.length ?? 0) : 0);
}

async function inOrder(turns: Turns): Promise<void> {
  for (const turn of turns) await turn();
}
