// A pin only works under the name by which the engine knows the file, so what the user typed is turned into that.
import { stat } from 'node:fs/promises';
import { ApiError } from '../../../shared/api/route.ts';
import { sessionsApi } from '../../../shared/api/sessions.ts';
import { guardedFolders, isGuarded } from '../../base/guarded-folders.ts';
import { fullPath } from '../../core/projection/uses.ts';
import { readPins, setPin } from '../../store/choices.ts';
import { listConversations, readSession } from '../../store/sessions.ts';
import { readSettings } from '../../store/settings.ts';
import type { ControlContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';

const MOST_PINS = 200;
const MOST_NAMED = 5;

export function pinRoutes({ store, events, engine, env, now }: ControlContext): Handler[] {
  const atHome = (path: string): string => (env.HOME ? path.replace(/^~(?=\/|$)/, () => env.HOME ?? '') : path);

  /** Undefined where there is nothing, and where looking would have macOS ask the user. */
  async function kindOnDisk(path: string): Promise<'file' | 'folder' | undefined> {
    if (!store.read(readSettings).checkGuardedFolders && isGuarded(path, guardedFolders(env))) return undefined;
    const found = await stat(path).catch(() => undefined);
    return found && (found.isDirectory() ? 'folder' : 'file');
  }

  async function fileMeant(typed: string, sessionId: string, project: string | null): Promise<string> {
    const conversations = store.read((db) => listConversations(db, sessionId));
    const known = [
      ...new Set(conversations.flatMap(({ id }) => Object.keys(engine.inspect(sessionId, id)?.files ?? {}))),
    ];
    const path = fullPath(atHome(typed), project);
    const exact = known.find((file) => atHome(file) === path);
    if (exact) return exact;

    const kind = await kindOnDisk(path);
    if (kind === 'folder' || path.endsWith('/') || known.some((file) => atHome(file).startsWith(`${path}/`))) {
      throw new ApiError(400, `${path} is a folder. Pin its files one by one.`);
    }
    // A full path may be of a file that is yet to be written, or that is in the agent's container.
    if (kind === 'file' || atHome(typed).startsWith('/')) return path;

    const [only, ...others] = known.filter((file) => file.endsWith(`/${typed}`));
    if (!only) throw new ApiError(400, `Neither the session nor its project has a file ${typed}. Give its full path.`);
    if (others.length === 0) return only;
    const names = [only, ...others].slice(0, MOST_NAMED).join(', ');
    throw new ApiError(400, `Several files are named ${typed}, such as ${names}. Give more of the path.`);
  }

  function projectOf(sessionId: string): string | null {
    const session = store.read((db) => readSession(db, { now: now(), serveStrategy: null }, sessionId));
    if (!session) throw new ApiError(404, 'There is no such session. It may have been deleted.');
    return session.project;
  }

  return [
    handle(sessionsApi.pin, async ({ sessionId, path: typed, pinned }) => {
      const path = pinned ? await fileMeant(typed, sessionId, projectOf(sessionId)) : typed;
      // Asked again, as the session may have been deleted while the disk was read.
      const project = projectOf(sessionId);
      const spelling = (pin: string): string => fullPath(atHome(pin), project);
      const pins = store.write((db) => {
        for (const pin of readPins(db, sessionId))
          if (spelling(pin) === spelling(path)) setPin(db, sessionId, pin, false);
        if (pinned) setPin(db, sessionId, path, true);
        const all = readPins(db, sessionId);
        if (all.length > MOST_PINS) throw new ApiError(409, `A session can pin ${MOST_PINS} files. Unpin one first.`);
        return all;
      });
      events.publish('settings', sessionId);
      return pins;
    }),
  ];
}
