// Answers the mod's questions at a turn's start and at a subagent's launch, and records what was decided.
import type { Asker, TurnRequest } from '../../clients/interfaces/caps.ts';
import { hash, randomUUID } from 'node:crypto';
import { MAIN_CONVERSATION } from '../../../shared/calls.ts';
import { describeCaps } from '../../../shared/caps.ts';
import { countsModel } from '../../../shared/meters.ts';
import { CAP_SUPPORT } from '../../clients/registry.ts';
import {
  type CapsInForce,
  type Circumstances,
  decideEffort,
  decideLaunch,
  type FreeLaunch,
  type Ruling,
  valuesOf,
} from '../../core/caps/decide.ts';
import { NO_PRESSURE, type Pressure } from '../../core/caps/pressure.ts';
import { readAccount, storedIdOf } from '../../store/accounts.ts';
import {
  keepPressures,
  type PressedMeter,
  readCapsInForce,
  readLift,
  readPressures,
  setLift,
} from '../../store/caps.ts';
import { readSettings } from '../../store/settings.ts';
import type { Db, Store } from '../../store/store.ts';
import { beginTurn, type NewTurn, readLastTurn } from '../../store/turns.ts';

const WITHHELD_SHARE = 0.5;

type Prompt = Pick<NewTurn, 'prompt' | 'isLifted'>;

function accountOf(db: Db, { sessionId, account }: Asker): string {
  const known = db.prepare<{ account: string | null }>('SELECT account FROM sessions WHERE id = ?').get(sessionId);
  return known?.account ?? readAccount(db, storedIdOf(db, CAP_SUPPORT.client, account))?.id ?? CAP_SUPPORT.client;
}

function promptOf(db: Db, sessionId: string, isNew: boolean): Prompt {
  const current = isNew ? undefined : readLastTurn(db, sessionId);
  const lift = readLift(db, sessionId);
  if (!current) return { prompt: randomUUID(), isLifted: lift === 'next-prompt' };
  return { prompt: current.prompt, isLifted: current.isLifted };
}

/** By a hash, so that every turn of a prompt draws the same lot, also after a restart. */
export function lotOf(prompt: string): Circumstances['lot'] {
  return hash('sha256', prompt, 'buffer').readUInt32LE() / 2 ** 32 < WITHHELD_SHARE ? 'withheld' : 'capped';
}

function circumstancesOf(db: Db, asker: Asker, prompt: Prompt, model: string, meters: PressedMeter[]): Circumstances {
  const pressures = meters.filter((meter) => countsModel(meter, model)).map(({ pressure }) => pressure);
  return {
    caps: readCapsInForce(db, asker.sessionId, asker.folder),
    pressure: Math.max(NO_PRESSURE, ...pressures) as Pressure,
    isLifted: prompt.isLifted || readLift(db, asker.sessionId) === 'session',
    lot: readSettings(db).trial ? lotOf(prompt.prompt) : null,
  };
}

/** Gives the family to launch it on, if a cap moves it. The ruling is recorded with the subagent's first turn. */
export function ruleOnLaunch(
  store: Store,
  asker: Asker,
  launch: FreeLaunch,
  now: number,
): Ruling & { family?: string } {
  return store.read((db) => {
    const meters = readPressures(db, accountOf(db, asker), now);
    const circumstances = circumstancesOf(db, asker, promptOf(db, asker.sessionId, false), launch.model, meters);
    const ruling = decideLaunch(launch, circumstances);
    // On a model whose own limit is used up, the subagent would fail.
    const isFull = meters.some(({ family, utilization }) => family === ruling.family && utilization >= 1);
    return isFull ? { outcome: null, isInTrial: false } : ruling;
  });
}

/** Gives the effort to send in place of the one asked for, if any. */
export function ruleOnTurn(store: Store, asker: Asker, request: TurnRequest, now: number): string | undefined {
  const { sessionId, conversationId } = asker;
  const { model, launch } = request;
  const isSubagent = conversationId !== MAIN_CONVERSATION;
  const { turn, account, meters, effort } = store.read((db) => {
    const last = readLastTurn(db, sessionId, conversationId);
    const prompt = promptOf(db, sessionId, request.isTyped);
    const account = accountOf(db, asker);
    const meters = readPressures(db, account, now);
    // A resumed subagent stays on the model that a cap once gave it.
    const movedBefore = last?.sent.model === model ? last.asked.model : model;
    const askedModel = launch?.askedModel ?? movedBefore;
    const isMoved = askedModel !== model;
    const circumstances = circumstancesOf(db, asker, prompt, askedModel, meters);
    const keepsCache = !request.effortCostsCache && CAP_SUPPORT.keepsCacheAcrossEfforts(model);
    const mayChangeEffort = keepsCache || (launch !== undefined && !launch.isFork);
    const loweredTo = isSubagent && last && last.sent.effort !== last.asked.effort ? last.sent.effort : null;
    const isMovedByLot = isMoved && (launch?.isInTrial ?? Boolean(last?.trial));
    const ruling = decideEffort({ ...request, isSubagent, isMovedByLot, mayChangeEffort, loweredTo }, circumstances);
    const turn: NewTurn = {
      ...prompt,
      sessionId,
      conversationId,
      agentType: launch?.agentType ?? last?.agentType ?? null,
      at: now,
      asked: { model: askedModel, effort: request.effort },
      sent: { model, effort: ruling.effort ?? request.effort },
      outcome: isMoved ? 'lowered' : (ruling.outcome ?? launch?.outcome ?? null),
      trial: trialOf(ruling.isInTrial || launch?.isInTrial, circumstances),
    };
    return { turn, account, meters, effort: ruling.effort };
  });
  store.writeOrDefer((db) => {
    beginTurn(db, turn);
    keepPressures(db, account, meters);
    if (request.isTyped && turn.isLifted) setLift(db, sessionId, null);
  });
  return effort;
}

/** Names the group of a turn that the lot decided, so that other caps are judged apart. */
function trialOf(isInTrial: boolean | undefined, { caps }: Circumstances): string | null {
  const always: CapsInForce = Object.fromEntries(Object.entries(caps).filter(([, { when }]) => when === 'always'));
  return isInTrial ? describeCaps(valuesOf(always)) : null;
}
