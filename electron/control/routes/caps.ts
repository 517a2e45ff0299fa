import { rmSync } from 'node:fs';
import { type CapOffer, type CapsView, capsApi, type SessionCaps } from '../../../shared/api/caps.ts';
import { ApiError } from '../../../shared/api/route.ts';
import { CAP_NAMES, CAPS, type Caps, describeCaps, hasCap, NO_CAP, WHEN_WORDS, WHENS } from '../../../shared/caps.ts';
import { limitToOfferFor, readOffer } from '../../accounting/caps/offer.ts';
import { savingsOf } from '../../accounting/caps/saving.ts';
import { replaceFile } from '../../base/files.ts';
import { CAP_SUPPORT } from '../../clients/registry.ts';
import { type CapsInForce, valuesOf } from '../../core/caps/decide.ts';
import { dataPaths } from '../../install/data-folder.ts';
import { changeCaps, isAnyCapSet, readCaps, readCapsInForce, readLift, setLift } from '../../store/caps.ts';
import { readSettings } from '../../store/settings.ts';
import type { Db } from '../../store/store.ts';
import { readLoweredTurns, readSessionTurns } from '../../store/turns.ts';
import type { ControlContext, SteeringContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';

const WEEK_MS = 7 * 86_400_000;
/** An offer sums a whole window's calls, and is asked for after each of them. */
const OFFER_KEPT_MS = 60_000;

export function capsRoutes(context: SteeringContext): Handler[] {
  const { store, events, now } = context;
  return [
    handle(capsApi.get, () => store.read((db) => viewOf(db, now()))),
    handle(capsApi.set, ({ project, ...change }) => {
      setCaps(context, project, change);
      return store.read((db) => viewOf(db, now()));
    }),
    handle(capsApi.session, ({ sessionId }) => store.read((db) => sessionCapsOf(db, sessionId))),
    handle(capsApi.lift, ({ sessionId, lift }) => {
      store.write((db) => setLift(db, sessionId, lift));
      events.publish('settings', sessionId);
    }),
  ];
}

/** Those that read or change the client's settings, and so need the service. */
export function capCarrierRoutes(context: ControlContext & SteeringContext): Handler[] {
  const { store, events, env, now } = context;
  // The service belongs to no project.
  const place = { env, cwd: env.HOME ?? '/', dataDir: store.dataDir };
  const carrier = () => CAP_SUPPORT.carrier(place, store.read(readCaps).user);
  let kept: { key: string; offer: Omit<CapOffer, 'loadsMod'> } | undefined;

  async function loadMod(): Promise<void> {
    if (carrier().state !== 'needs-mod') return;
    await CAP_SUPPORT.loadCarrier(place);
    events.publish('connection');
  }

  return [
    handle(capsApi.carrier, carrier),
    handle(capsApi.loadMod, () => loadMod().then(carrier)),
    handle(capsApi.offer, () => {
      const limit = store.read((db) => limitToOfferFor(db, now()));
      const state = limit && carrier().state;
      if (!limit || (state !== 'loaded' && state !== 'needs-mod')) return null;
      const { account, meter } = limit;
      const key = `${account} ${meter.id} ${Math.floor(now() / OFFER_KEPT_MS)}`;
      if (kept?.key !== key) kept = { key, offer: store.read((db) => readOffer(db, account, meter, now())) };
      return { ...kept.offer, loadsMod: state === 'needs-mod' };
    }),
    handle(capsApi.accept, async ({ caps }) => {
      checkCaps(caps);
      // A notification can be answered long after it was shown.
      if (hasCap(store.read(readCaps).user))
        throw new ApiError(409, 'You have set caps since this offer. They stay as they are.');
      await loadMod();
      setCaps(context, undefined, caps);
    }),
  ];
}

function checkCaps(change: Partial<Caps>): void {
  for (const name of CAP_NAMES) {
    const { kind } = CAPS[name];
    const [value, choices] = [change[name], [...CAP_SUPPORT.choices[kind], NO_CAP]];
    if (typeof value === 'string' && !choices.includes(value))
      throw new ApiError(400, `There is no ${kind} ${JSON.stringify(value)}. Choose from ${choices.join(', ')}.`);
  }
}

function setCaps({ store, events }: SteeringContext, project: string | undefined, change: Partial<Caps>): void {
  checkCaps(change);
  // The user's own caps inherit from nothing, so there "none" and unset are the same.
  const unset = CAP_NAMES.filter((name) => !project && change[name] === NO_CAP).map((name) => [name, null]);
  store.write((db) => changeCaps(db, project, { ...change, ...Object.fromEntries(unset) }));
  const { capsMarker } = dataPaths(store.dataDir);
  if (store.read(isAnyCapSet)) replaceFile(capsMarker, '');
  else rmSync(capsMarker, { force: true });
  events.publish('settings');
}

function viewOf(db: Db, now: number): CapsView {
  const { user, projects } = readCaps(db);
  const { paused, trial } = readSettings(db);
  const scopes = [user, ...projects.map(({ caps }) => caps)];
  const inherited = (caps: Caps): Caps => ({
    ...user,
    ...Object.fromEntries(Object.entries(caps).filter(([, value]) => value !== null)),
  });
  const isTried = scopes.some(({ trialEffort }) => trialEffort && trialEffort !== NO_CAP);
  const notes = [
    paused && isAnyCapSet(db) && 'Plateau is paused, so no cap holds.',
    trial && isAnyCapSet(db) && 'The trial is on: it withholds the caps that hold always from half of the prompts.',
    !trial && isTried && 'The effort on trial holds only while the trial is on.',
    ...scopes.flatMap((caps) => CAP_SUPPORT.notesOn(inherited(caps))),
  ];
  return {
    user,
    projects: projects.toSorted((a, b) => a.project.localeCompare(b.project)),
    choices: CAP_SUPPORT.choices,
    notes: [...new Set(notes.filter((note) => typeof note === 'string'))],
    savings: savingsOf(db, readLoweredTurns(db, now - WEEK_MS)),
  };
}

function sessionCapsOf(db: Db, sessionId: string): SessionCaps {
  const turns = readSessionTurns(db, sessionId);
  const isOtherClient = db
    .prepare('SELECT 1 FROM sessions WHERE id = ? AND client != ?')
    .get(sessionId, CAP_SUPPORT.client);
  return {
    inForce: (!isOtherClient && describeInForce(readCapsInForce(db, sessionId, null))) || null,
    hasMod: turns.length > 0,
    lift: readLift(db, sessionId),
    turns: turns.flatMap(({ at, conversationId, asked, sent, outcome }) =>
      outcome ? { at, conversationId, asked, sent, outcome } : [],
    ),
    savings: savingsOf(db, turns),
  };
}

function describeInForce({ trialEffort: _trialEffort, ...caps }: CapsInForce): string {
  return WHENS.flatMap((when) => {
    const words = describeCaps(
      valuesOf(Object.fromEntries(Object.entries(caps).filter(([, cap]) => cap.when === when))),
    );
    return words ? `${words}, ${WHEN_WORDS[when]}` : [];
  }).join('; ');
}
