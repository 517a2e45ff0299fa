// Makes a checkpoint between turns: the mod runs `/compact`, and answers it with the rows that the service chose.
import type { Host, On } from './host.ts';
import type { Answer, Delta, ModEvent, Occasion, Stubs } from './protocol.ts';
import { withStubs } from './rows.ts';
import { ask, askWithHistory, inBackground, soon } from './service.ts';
import { messagesOf, standing, whoIs } from './session.ts';

const COMMAND = 'plateau-checkpoint';
/** Given to `/compact`, which tells Plateau's own from one that the user typed. */
const OWN_COMPACTION = '(a Plateau checkpoint)';
const SETTLE_MS = 300;

let isTurnRunning = false;
let wasAsked = false;
/** The checkpoint that the mod's own `/compact` is to apply. */
let ready: Stubs = {};
let timer: { cancel(): void } | undefined;

export function makeCheckpoints(on: On): void {
  on('classic.SessionStart', ($, e, next) => {
    standing.isHeard = !standing.hasToldOfGuard;
    if (e.prompt_cache_likely_expired) cutLater($, 'cold', SETTLE_MS);
    return next(e);
  });
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: COMMAND, description: 'Fold the history into a Plateau checkpoint now' });
    return next(e);
  });
  on('command.run', { command: COMMAND }, ($) => {
    cutLater($, 'asked', SETTLE_MS);
    const text = standing.isHeard ? 'Making a checkpoint.' : 'The mod is idle here. `plateau doctor` says why.';
    return { text, isTextDisplayOnly: true };
  });
  on('turn.start', (_$, e, next) => {
    if (!e.agentId) {
      isTurnRunning = true;
      timer?.cancel();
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
  on('session.compact', async ($, e, next) => {
    if (e.instructions === OWN_COMPACTION) {
      wasAsked = true;
      const messages = withStubs(e.messages, ready);
      return messages ? { messages } : { skip: 'Plateau made no checkpoint' };
    }
    if (e.trigger !== 'auto' || e.agentId || !standing.isHeard) return next(e);
    const { stubs } = await prepare($, 'full', soon());
    const messages = stubs && withStubs(e.messages, stubs);
    return messages ? { messages } : next(e);
    // A hook that throws would be followed by a paid summary.
  }).catch((_$, e, next) => (e.instructions === OWN_COMPACTION ? { skip: 'Plateau made no checkpoint' } : next(e)));
}

async function prepare($: Host, occasion: Occasion, deadline?: number): Promise<Answer> {
  const [who, usage, model] = [await whoIs($), await $.session.usage(), await $.session.model()];
  const event = (history: Delta): ModEvent => ({ type: 'prepare', who, history, usage, model, occasion });
  return askWithHistory($, who, await messagesOf($), event, deadline);
}

function cutLater($: Host, occasion: Occasion, ms: number): void {
  timer?.cancel();
  timer = standing.isHeard ? $.clock.after(ms, () => void inBackground(() => cut($, occasion))) : undefined;
}

async function cut($: Host, occasion: Occasion): Promise<void> {
  if (isTurnRunning) return;
  const { waitMs, stubs, reason } = await prepare($, occasion);
  if (isTurnRunning) return;
  if (waitMs) return cutLater($, occasion, waitMs);
  if (!stubs) return occasion === 'asked' ? $.ui.toast(`No checkpoint was made. ${reason ?? ''}`) : undefined;
  [wasAsked, ready] = [false, stubs];
  await $.command.run({ command: 'compact', args: OWN_COMPACTION });
  if (wasAsked) return;
  standing.isHeard = false;
  standing.hasToldOfGuard = true;
  await ask($, { type: 'trouble', who: await whoIs($), what: 'unanswered' });
}
