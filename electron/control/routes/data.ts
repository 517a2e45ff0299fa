import { dataApi } from '../../../shared/api/settings.ts';
import { dataPaths } from '../../install/data-folder.ts';
import { damagedCopies } from '../../store/damaged-copies.ts';
import { historyTotals } from '../../store/history.ts';
import { sessionsNeedingFiles } from '../../store/saved-files.ts';
import { countSessions } from '../../store/sessions.ts';
import type { ControlContext } from '../support/context.ts';
import { storedBytes } from '../../accounting/data-folder.ts';
import type { Eraser } from '../../accounting/eraser.ts';
import { type Handler, handle } from '../support/handler.ts';

export function dataRoutes({ store }: ControlContext, eraser: Eraser): Handler[] {
  return [
    handle(dataApi.summary, async () => ({
      ...store.read((db) => ({
        sessions: countSessions(db),
        calls: historyTotals(db, {}).calls,
        modSessions: sessionsNeedingFiles(store.dataDir).size,
      })),
      damagedCopies: damagedCopies(dataPaths(store.dataDir).database).length,
      bytes: await storedBytes(store.dataDir),
    })),
    handle(dataApi.deleteSession, async ({ sessionId }) => ({ sessions: await eraser.deleteSession(sessionId) })),
    handle(dataApi.deleteAll, async () => ({ sessions: await eraser.deleteAll() })),
  ];
}
