// The caps in a few words, for the space under the prompt. The client itself shows nothing of them.
import { readSettings } from '../../store/settings.ts';
import { lotOf } from './keeper.ts';
import { describeCaps } from '../../../shared/caps.ts';
import { type CapsInForce, valuesOf } from '../../core/caps/decide.ts';
import { NO_PRESSURE, SUBAGENTS_CAPPED } from '../../core/caps/pressure.ts';
import { readCapsInForce, readLift, readPressures } from '../../store/caps.ts';
import type { Db } from '../../store/store.ts';
import { readLastTurn } from '../../store/turns.ts';

/** Undefined where no cap is set, or none holds just now. */
export function describeSessionCaps(db: Db, sessionId: string, folder: string | null, now: number): string | undefined {
  const caps = readCapsInForce(db, sessionId, folder);
  const [lift, turn] = [readLift(db, sessionId), readLastTurn(db, sessionId)];
  if (Object.keys(caps).length === 0) return undefined;
  if (lift) return `caps lifted for the ${lift === 'session' ? 'session' : 'next prompt'}`;
  if (turn?.isLifted) return 'caps lifted for this prompt';
  if (
    readSettings(db).trial &&
    turn &&
    lotOf(turn.prompt) === 'withheld' &&
    Object.values(caps).some(({ when }) => when === 'always')
  )
    return 'the trial withholds the caps from this prompt';
  const account = db.prepare<{ account: string | null }>('SELECT account FROM sessions WHERE id = ?').get(sessionId);
  const meters = readPressures(db, account?.account ?? '', now);
  const pressure = Math.max(NO_PRESSURE, ...meters.map((meter) => meter.pressure));
  const { effort: _effort, trialEffort: _trialEffort, ...ofSubagents } = caps;
  const holding: CapsInForce = Object.fromEntries(
    Object.entries(ofSubagents).filter(([, { when }]) => when === 'always' || pressure >= SUBAGENTS_CAPPED),
  );
  const words = [
    turn?.outcome === 'lowered' && `effort ${turn.asked.effort} → ${turn.sent.effort}`,
    turn?.outcome === 'keeps-cache' && `effort stays ${turn.asked.effort}, to keep the cache`,
    describeCaps(valuesOf(holding)),
  ].filter(Boolean);
  return words.length > 0 ? `capped: ${words.join(', ')}` : undefined;
}
