// Whether the mod may act here. An organisation's guard skips a mod's answer to `/compact`, which the user then pays for as
// a summary. It skips every `classic` hook too, so the mod stays idle until one of those has been heard.
import type { Host, On } from './host.ts';
import { ask, inBackground } from './service.ts';
import { whoIs } from './session.ts';

const HEARD = { plugin: 'plateau', key: 'heard' } as const;

export const standing = { isHeard: false };

let hasToldOfGuard = false;

export function learnStanding(on: On): void {
  on('classic.SessionStart', {}, async ($, e, next) => (await hear($), next(e)));
  // A mod that is loaded into an open session has missed its start.
  on('classic.UserPromptSubmit', {}, async ($, e, next) => (await hear($), next(e)));
  on('classic.Stop', {}, async ($, e, next) => (await hear($), next(e)));
  on('session.start', {}, async ($, e, next) => {
    standing.isHeard ||= (await $.state.get<boolean>(HEARD)).value === true;
    return next(e);
  });
  on('turn.complete', {}, ($, e, next) => {
    if (!standing.isHeard && !hasToldOfGuard && !e.agentId && e.reason === 'answer') {
      hasToldOfGuard = true;
      $.session.waitUntil(
        inBackground(async () => ask($, { type: 'outcome', who: await whoIs($), outcome: 'guarded' })),
      );
    }
    return next(e);
  });
}

async function hear($: Host): Promise<void> {
  if (standing.isHeard) return;
  standing.isHeard = true;
  await $.state.set(HEARD, true);
}
