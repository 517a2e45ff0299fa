import { historyApi } from '../../../shared/api/history.ts';
import { namedMeters } from '../../../shared/api/named-limits.ts';
import type { Overview } from '../../../shared/api/overview.ts';
import { incidentsApi, overviewApi } from '../../../shared/api/overview.ts';
import { localDay, startOfDay } from '../../../shared/format.ts';
import { readLast } from '../../../shared/meters.ts';
import { historyTotals, readHistory } from '../../store/history.ts';
import { lastAnsweredAt } from '../../store/failures.ts';
import { dismissIncidents, listIncidents } from '../../store/incidents.ts';
import { listAccounts } from '../../store/meters.ts';
import { unpricedModels } from '../../store/prices.ts';
import { lastCallAt, lastFailure, liveSessions, restingSessions } from '../../store/sessions.ts';
import { readSettings } from '../../store/settings.ts';
import type { Db } from '../../store/store.ts';
import type { ControlContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';
import { readCurrency } from '../../accounting/payment.ts';

export function overviewRoutes(context: ControlContext): Handler[] {
  const { store, events } = context;
  return [
    handle(overviewApi.get, () => store.read((db) => readOverview(db, context))),
    handle(overviewApi.status, context.status),
    handle(historyApi.get, ({ by, ...filter }) => store.read((db) => readHistory(db, by, filter))),
    handle(incidentsApi.list, () => store.read(listIncidents)),
    handle(incidentsApi.dismiss, ({ id }) => {
      store.write((db) => dismissIncidents(db, id));
      events.publish('incidents');
    }),
  ];
}

function readOverview(db: Db, context: ControlContext): Overview {
  const now = context.now();
  const day = localDay(now);
  const status = context.status();
  const view = { now, serveStrategy: status.serveStrategy };
  const live = liveSessions(db, view);
  const { accounts, until } = listAccounts(db, now);
  // The one timer that spares every reader from polling.
  context.events.publishAfter(Math.min(startOfDay(now, 1), live.until, until) - now, 'calls');
  return {
    status,
    paused: readSettings(db).paused,
    day,
    today: historyTotals(db, { from: day, to: day }),
    accounts,
    meters: namedMeters(readLast(accounts)),
    live: live.sessions,
    resting: restingSessions(db, view),
    currency: readCurrency(db, context.env),
    lastCallAt: lastCallAt(db),
    lastFailure: lastFailure(db),
    lastAnsweredAt: lastAnsweredAt(db),
    incidents: listIncidents(db).filter((incident) => !incident.dismissed),
    unpricedModels: unpricedModels(db),
  };
}
