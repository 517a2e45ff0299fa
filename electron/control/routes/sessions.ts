import { ApiError } from '../../../shared/api/route.ts';
import type { Session } from '../../../shared/api/sessions.ts';
import { sessionsApi } from '../../../shared/api/sessions.ts';
import { fullPath } from '../../core/projection/uses.ts';
import { chooseForSession, readPins, switchProjection } from '../../store/choices.ts';
import type { Viewpoint } from '../../store/sessions.ts';
import { countSessions, listCalls, listConversations, listSessions, readSession } from '../../store/sessions.ts';
import type { Db } from '../../store/store.ts';
import type { ControlContext, SteeringContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';

export function sessionRoutes({ store, events, now, serve }: SteeringContext): Handler[] {
  const view = (): Viewpoint => ({ now: now(), serveStrategy: serve.strategy });

  function requireSession(db: Db, sessionId: string): Session {
    const session = readSession(db, view(), sessionId);
    if (!session) throw new ApiError(404, 'There is no such session. It may have been deleted.');
    return session;
  }

  function change<T>(sessionId: string, work: (db: Db) => T): T {
    const result = store.write((db) => {
      requireSession(db, sessionId);
      return work(db);
    });
    events.publish('settings', sessionId);
    return result;
  }

  return [
    handle(sessionsApi.list, (query) =>
      store.read((db) => ({ sessions: listSessions(db, view(), query), total: countSessions(db, query) })),
    ),
    handle(sessionsApi.get, ({ sessionId }) =>
      store.read((db) => {
        const session = requireSession(db, sessionId);
        // Release 0.2 stored a pin as it was typed.
        const pins = new Set(readPins(db, sessionId).map((pin) => fullPath(pin, session.project)));
        return { session, conversations: listConversations(db, sessionId), pins: [...pins] };
      }),
    ),
    handle(sessionsApi.calls, ({ sessionId, after, limit }) =>
      store.read((db) => listCalls(db, requireSession(db, sessionId).id, after, limit)),
    ),
    handle(sessionsApi.choose, ({ sessionId, ...choice }) =>
      change(sessionId, (db) => {
        chooseForSession(db, sessionId, choice);
        return requireSession(db, sessionId);
      }),
    ),
    handle(sessionsApi.switch, ({ sessionId, on }) =>
      change(sessionId, (db) => {
        switchProjection(db, requireSession(db, sessionId), on);
        return requireSession(db, sessionId);
      }),
    ),
  ];
}

export function inspectorRoutes({ engine }: ControlContext): Handler[] {
  return [
    handle(sessionsApi.inspect, ({ sessionId, conversationId }) => engine.inspect(sessionId, conversationId) ?? null),
    handle(
      sessionsApi.text,
      ({ sessionId, conversationId, id }) => engine.textOf(sessionId, conversationId, id) ?? null,
    ),
  ];
}
