// When the mod asks the service for a checkpoint: between turns, at a moment when the cache is lost anyway.
import { clearAlarm, setAlarm } from './alarm.ts';
import { answerCompactions, compactWith, withdrawCheckpoint } from './compact.ts';
import type { Events, Host, On } from './host.ts';
import type { Occasion } from './protocol.ts';
import { propose } from './proposal.ts';
import { inBackground } from './service.ts';
import { lastStep } from './session.ts';
import { standing } from './standing.ts';

const COMMAND = 'plateau-checkpoint';
const SETTLE_MS = 300;
/** Time to pick another model, or the old one again, before the history is changed. */
const AFTER_SWITCH_MS = 2000;
const RETRY_MS = 60_000;
/** How long the start of a resumed session waits for its checkpoint. That may include starting the service. */
const RESUME_PATIENCE_MS = 5000;

let isTurnRunning = false;
let hasStarted = false;
let isResumedCold = false;
/** Goes up whenever a checkpoint that is being prepared would come too late. */
let moment = 0;

export function makeCheckpoints(on: On): void {
  on('classic.SessionStart', ($, e, next) => {
    if (e.agent_id) return next(e);
    // The user has just paid for a summary, or has just had a checkpoint. Either is left alone until the next turn.
    callOff();
    if (e.source === 'compact') return next(e);
    Object.assign(lastStep, { startedAt: Date.now() - (e.seconds_since_last_response ?? 0) * 1000, model: undefined });
    isResumedCold = e.prompt_cache_likely_expired === true;
    if (isResumedCold && hasStarted) cutLater($, 'cold', SETTLE_MS);
    return next(e);
  });
  on('session.start', async ($, e, next) => {
    hasStarted = true;
    await $.command.register({ name: COMMAND, description: 'Fold the history into a Plateau checkpoint now' });
    // A command that is run from here goes ahead of a prompt that came on the command line.
    if (isResumedCold) await Promise.race([cutNow($, 'cold'), $.clock.sleep(RESUME_PATIENCE_MS)]);
    else await carryOnAfterReload($);
    return next(e);
  });
  on('command.run', { command: COMMAND }, ($) => {
    cutLater($, 'asked', SETTLE_MS);
    const text = standing.isHeard ? 'Making a checkpoint.' : 'The mod is idle here. `plateau doctor` says why.';
    return { text, isTextDisplayOnly: true };
  });
  on('classic.PostModelSwitch', ($, e, next) => {
    if (lastStep.model && e.source !== 'resume')
      cutLater($, breaksCache(e, lastStep.model) ? 'broken' : 'cold', AFTER_SWITCH_MS);
    return next(e);
  });
  on('turn.start', (_$, e, next) => {
    if (!e.agentId) {
      isTurnRunning = true;
      callOff();
      withdrawCheckpoint();
    }
    return next(e);
  });
  on('turn.complete', ($, e, next) => {
    if (!e.agentId) {
      isTurnRunning = false;
      cutLater($, 'cold', SETTLE_MS);
    }
    return next(e);
  });
  answerCompactions(on);
}

/** `opusplan` stands for two models, and the next call may well go to the old one. */
function breaksCache(
  { to_model, requested_model, source }: Events['classic.PostModelSwitch'],
  before: string,
): boolean {
  const plain = (model: string): string => model.replace(/\[1m\]$/, '');
  return source !== 'auto' && !requested_model?.startsWith('opusplan') && plain(to_model) !== plain(before);
}

/** A reload takes the alarm with it. The client names a size to cache again only after a call, and not after a compaction. */
async function carryOnAfterReload($: Host): Promise<void> {
  const [{ state }, { promptCache }] = [await $.session.info(), await $.session.usage()];
  if (state?.status === 'idle' && promptCache?.recacheTokens !== undefined) cutLater($, 'cold', SETTLE_MS);
}

function callOff(): void {
  moment++;
  clearAlarm();
}

function cutLater($: Host, occasion: Occasion, ms: number): void {
  callOff();
  if (standing.isHeard) setAlarm($, Date.now() + ms, () => void cutNow($, occasion));
}

/** Resolves once the checkpoint has been handed to the client, or there is none. */
function cutNow($: Host, occasion: Occasion): Promise<unknown> {
  const wanted = moment;
  return inBackground(async () => {
    if (isTurnRunning || wanted !== moment) return;
    const { waitMs, stubs, reason = '', isUnreachable } = await propose($, occasion);
    if (isTurnRunning || wanted !== moment) return;
    if (stubs) compactWith($, stubs);
    else if (waitMs) cutLater($, occasion, waitMs);
    else {
      if (occasion === 'asked') $.ui.toast(`No checkpoint was made. ${reason}`);
      // The cache has yet to expire, or the service may be back by then.
      if (occasion !== 'cold' || isUnreachable) cutLater($, 'cold', isUnreachable ? RETRY_MS : SETTLE_MS);
    }
  });
}
