// The caps that the user has set or lifted, and how hard each limit pressed when it was last looked at.
import { type Caps, capsSchema, hasCap, type Lift, NO_CAPS } from '../../shared/caps.ts';
import type { Meter } from '../../shared/meters.ts';
import { type CapsInForce, resolveCaps } from '../core/caps/decide.ts';
import { NO_PRESSURE, type Pressure, pressureOf } from '../core/caps/pressure.ts';
import { choicesOver, withoutLastSlash } from './choices.ts';
import { readMeters } from './meters.ts';
import { readSettings } from './settings.ts';
import type { Db } from './store.ts';

const USER = '';

export interface AllCaps {
  user: Caps;
  /** Innermost folder first. */
  projects: { project: string; caps: Caps }[];
}

export function readCaps(db: Db): AllCaps {
  const scopes = db
    .prepare<{ project: string; caps: string }>('SELECT project, caps FROM caps ORDER BY length(project) DESC, project')
    .all()
    .map(({ project, caps }) => ({ project, caps: capsSchema.parse({ ...NO_CAPS, ...JSON.parse(caps) }) }));
  return {
    user: scopes.find(({ project }) => project === USER)?.caps ?? NO_CAPS,
    projects: scopes.filter(({ project }) => project !== USER),
  };
}

export function isAnyCapSet(db: Db): boolean {
  const { user, projects } = readCaps(db);
  return hasCap(user) || projects.some(({ caps }) => hasCap(caps));
}

/** A field that is undefined stays as it is. */
export function changeCaps(db: Db, folder: string | undefined, change: Partial<Caps>): void {
  const project = withoutLastSlash(folder ?? USER);
  const before = db.prepare<{ caps: string }>('SELECT caps FROM caps WHERE project = ?').get(project);
  const given = Object.entries(change).filter(([, value]) => value !== undefined);
  const after = Object.entries({ ...JSON.parse(before?.caps ?? '{}'), ...Object.fromEntries(given) });
  const set = after.filter(([, value]) => value !== null);
  db.prepare('DELETE FROM caps WHERE project = ?').run(project);
  if (set.length > 0)
    db.prepare('INSERT INTO caps VALUES (?, ?)').run(project, JSON.stringify(Object.fromEntries(set)));
}

/** By the folder that the session started in, or before its first call by `folder`. A pause lifts them all. */
export function readCapsInForce(db: Db, sessionId: string, folder: string | null): CapsInForce {
  const [settings, { user, projects }] = [readSettings(db), readCaps(db)];
  if (settings.paused) return {};
  const session = db.prepare<{ project: string | null }>('SELECT project FROM sessions WHERE id = ?').get(sessionId);
  const enclosing = choicesOver(session?.project ?? folder, { settings, projects });
  return resolveCaps([...enclosing.map(({ caps }) => caps), user]);
}

export function readLift(db: Db, sessionId: string): Lift | null {
  return db.prepare<{ lift: Lift }>('SELECT lift FROM cap_lifts WHERE session_id = ?').get(sessionId)?.lift ?? null;
}

export function setLift(db: Db, sessionId: string, lift: Lift | null): void {
  if (lift) db.prepare('INSERT OR REPLACE INTO cap_lifts VALUES (?, ?)').run(sessionId, lift);
  else db.prepare('DELETE FROM cap_lifts WHERE session_id = ?').run(sessionId);
}

export type PressedMeter = Meter & { pressure: Pressure };

export function readPressures(db: Db, accountId: string, now: number): PressedMeter[] {
  const last = db.prepare<{ pressure: Pressure }>(
    'SELECT pressure FROM cap_pressure WHERE account = ? AND meter = ? AND resets_at IS ?',
  );
  return readMeters(db, accountId, now).map((meter) => {
    const before = last.get(accountId, meter.id, windowOf(meter))?.pressure ?? NO_PRESSURE;
    return { ...meter, pressure: pressureOf(meter, before, now) };
  });
}

export function keepPressures(db: Db, accountId: string, meters: readonly PressedMeter[]): void {
  const keep = db.prepare('INSERT OR REPLACE INTO cap_pressure VALUES (?, ?, ?, ?)');
  for (const meter of meters) keep.run(accountId, meter.id, windowOf(meter), meter.pressure);
}

function windowOf({ resetsAt }: Meter): number | null {
  return resetsAt && Math.round(resetsAt);
}
