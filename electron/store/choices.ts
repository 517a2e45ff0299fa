// What the user has chosen for a session or a project, and what is in force as a result.
import { LRUCache } from 'lru-cache';
import type { Session } from '../../shared/api/sessions.ts';
import type { Project } from '../../shared/api/settings.ts';
import type { Choice, InForce, Settings } from '../../shared/settings.ts';
import { projects as isProjecting, type Strategy } from '../../shared/strategies.ts';
import type { Policy } from '../core/strategy/policy.ts';
import { guardedFolders, isGuarded } from '../base/guarded-folders.ts';
import { inMainCheckout } from '../base/repository.ts';
import { choiceOfDeleted } from './deleted-sessions.ts';
import { readCatalog } from './prices.ts';
import { readSettings } from './settings.ts';
import type { Db } from './store.ts';
import { isWithin } from '../base/files.ts';

type ScopedChoice = Choice & { project: string | null };

const NO_CHOICE: Choice = { strategy: null, level: null };

/** All that stands above a session's own choice. */
export interface Defaults {
  settings: Settings;
  serveStrategy: Strategy | null;
  /** Innermost folder first. */
  projects: (Choice & { project: string })[];
}

export function readDefaults(db: Db, serveStrategy: Strategy | null): Defaults {
  return { settings: readSettings(db), serveStrategy, projects: projectChoices(db) };
}

function projectChoices(db: Db): Defaults['projects'] {
  return db
    .prepare<Defaults['projects'][number]>(
      'SELECT project, strategy, level FROM project_choices ORDER BY length(project) DESC',
    )
    .all();
}

const mainCheckouts = new LRUCache<string, string>({ max: 1000, memoMethod: (folder) => inMainCheckout(folder) });

/** A worktree takes its own choices first, then those of the checkout that it belongs to. */
export function choicesOver<Chosen extends { project: string }>(
  folder: string | null,
  { settings, projects }: { settings: Settings; projects: readonly Chosen[] },
): Chosen[] {
  if (folder === null || projects.length === 0) return [];
  const mayLook = settings.checkGuardedFolders || !isGuarded(folder, guardedFolders(process.env));
  const places = mayLook ? [folder, mainCheckouts.memo(folder)] : [folder];
  return places.flatMap((place) => projects.filter(({ project }) => isWithin(project, place)));
}

export function resolveInForce(session: ScopedChoice, defaults: Defaults): InForce {
  const { settings, serveStrategy } = defaults;
  const enclosing = choicesOver(session.project, defaults);
  const level = [session, ...enclosing].find((choice) => choice.level)?.level ?? settings.level;
  const byProject = enclosing.find((choice) => choice.strategy)?.strategy;
  if (settings.paused) return { strategy: 'off', level, source: 'paused' };
  if (session.strategy) return { strategy: session.strategy, level, source: 'session' };
  if (byProject) return { strategy: byProject, level, source: 'project' };
  if (serveStrategy) return { strategy: serveStrategy, level, source: 'serve' };
  return { strategy: settings.strategy, level, source: 'default' };
}

/** A table that this comes to read must be added to choices-version.ts. */
export function readPolicy(db: Db, sessionId: string, project: string | null, serveStrategy: Strategy | null): Policy {
  const defaults = readDefaults(db, serveStrategy);
  const session = db.prepare<ScopedChoice>('SELECT project, strategy, level FROM sessions WHERE id = ?').get(sessionId);
  // The folder that it started in, so that neither a `cd` nor a subagent's worktree changes the strategy.
  const scoped = { ...NO_CHOICE, ...(session ?? choiceOfDeleted(db, sessionId)), project: session?.project ?? project };
  const { strategy, level } = resolveInForce(scoped, defaults);
  const { ceiling, neverFold, extendCache, checkDisk, checkGuardedFolders, currency, trial } = defaults.settings;
  const pinnedFiles = readPins(db, sessionId);
  return {
    strategy,
    level,
    ceiling,
    neverFold,
    extendCache,
    checkDisk,
    checkGuardedFolders,
    currency,
    trial,
    pinnedFiles,
    prices: readCatalog(db),
  };
}

export function chooseForSession(db: Db, sessionId: string, { strategy, level }: Partial<Choice>): void {
  if (strategy !== undefined)
    db.prepare('UPDATE sessions SET strategy = ?, switched_from = NULL WHERE id = ?').run(strategy, sessionId);
  if (level !== undefined) db.prepare('UPDATE sessions SET level = ? WHERE id = ?').run(level, sessionId);
}

/** The choice from before the projection switch was last moved. */
export type SwitchedFrom = Strategy | 'inherit' | null;

/** The session's own strategy once its projection switch is moved. Null leaves it with the one that it inherits. */
export function choiceAfterSwitch(
  { choice, inherited }: Pick<Session, 'choice' | 'inherited'>,
  before: SwitchedFrom,
): Strategy | null {
  const wanted = !isProjecting(choice.strategy ?? inherited.strategy);
  const suits = (strategy: Strategy | null): boolean => isProjecting(strategy ?? inherited.strategy) === wanted;
  return ([before === 'inherit' ? null : before, null, wanted ? 'auto' : 'compress'] as const).find(suits) ?? null;
}

export function switchProjection(db: Db, session: Session, on: boolean): void {
  const { id, choice, inherited } = session;
  if (isProjecting(choice.strategy ?? inherited.strategy) === on) return;
  const row = db.prepare<{ before: SwitchedFrom }>('SELECT switched_from AS before FROM sessions WHERE id = ?').get(id);
  db.prepare('UPDATE sessions SET strategy = ?, switched_from = ? WHERE id = ?').run(
    choiceAfterSwitch(session, row?.before ?? null),
    choice.strategy ?? 'inherit',
    id,
  );
}

export function withoutLastSlash(folder: string): string {
  let project = folder;
  while (project.length > 1 && project.endsWith('/')) project = project.slice(0, -1);
  return project;
}

export function chooseForProject(db: Db, folder: string, change: Partial<Choice>): Choice {
  const project = withoutLastSlash(folder);
  const before = projectChoices(db).find((choice) => choice.project === project) ?? NO_CHOICE;
  const { strategy = before.strategy, level = before.level } = change;
  db.prepare('DELETE FROM project_choices WHERE project = ?').run(project);
  if (strategy || level) db.prepare('INSERT INTO project_choices VALUES (?, ?, ?)').run(project, strategy, level);
  return { strategy, level };
}

/** By name, so that a row stays in its place while calls arrive and choices change. */
export function listProjects(db: Db, serveStrategy: Strategy | null = null): Project[] {
  const defaults = readDefaults(db, serveStrategy);
  const inheritedBy = (project: string): InForce =>
    resolveInForce(
      { project, ...NO_CHOICE },
      {
        ...defaults,
        settings: { ...defaults.settings, paused: false },
        projects: defaults.projects.filter((each) => each.project !== project),
      },
    );
  const rows = db
    .prepare<Choice & { project: string; sessions: number }>(
      `SELECT project, count(id) AS sessions, project_choices.strategy, project_choices.level
       FROM sessions FULL JOIN project_choices USING (project)
       WHERE project IS NOT NULL GROUP BY project ORDER BY project`,
    )
    .all();
  return rows.map(({ project, sessions, ...choice }) => ({
    project,
    sessions,
    choice,
    inherited: inheritedBy(project),
  }));
}

export function readPins(db: Db, sessionId: string): string[] {
  const rows = db.prepare<{ path: string }>('SELECT path FROM pins WHERE session_id = ? ORDER BY path').all(sessionId);
  return rows.map(({ path }) => path);
}

export function setPin(db: Db, sessionId: string, path: string, pinned: boolean): void {
  if (!pinned) return void db.prepare('DELETE FROM pins WHERE session_id = ? AND path = ?').run(sessionId, path);
  db.prepare('INSERT OR IGNORE INTO pins VALUES (?, ?)').run(sessionId, path);
  db.prepare('UPDATE sessions SET has_content = 1 WHERE id = ?').run(sessionId);
}
