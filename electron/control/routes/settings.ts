import { pricesApi, projectsApi, settingsApi } from '../../../shared/api/settings.ts';
import { ApiError } from '../../../shared/api/route.ts';
import { isLoopbackPort } from '../../base/loopback.ts';
import { chooseForProject, listProjects } from '../../store/choices.ts';
import { listPrices, setOwnPrice } from '../../store/prices.ts';
import { readSettings, updateSettings } from '../../store/settings.ts';
import type { Db } from '../../store/store.ts';
import type { SteeringContext } from '../support/context.ts';
import { repriceMarked } from '../../accounting/reprice.ts';
import { type Handler, handle } from '../support/handler.ts';

export function settingsRoutes(context: SteeringContext): Handler[] {
  const { store, events, serve } = context;

  function change<T>(work: (db: Db) => T): T {
    const result = store.write(work);
    events.publish('settings');
    return result;
  }

  return [
    handle(settingsApi.get, () => store.read(readSettings)),
    handle(settingsApi.update, async (changes) => {
      const ownPort = Number(URL.parse(context.status?.().proxyUrl ?? '')?.port);
      if (changes.upstream && isLoopbackPort(changes.upstream, ownPort))
        throw new ApiError(400, "That is Plateau's own address. Give the address of the API or of your gateway");
      const settings = change((db) => updateSettings(db, changes));
      if (changes.strategy) serve.strategy = null;
      if (changes.planWeights !== undefined) events.publish('calls');
      if (changes.retentionDays || changes.historyDays) await context.retentionChanged();
      return settings;
    }),
    handle(projectsApi.list, () => store.read((db) => listProjects(db, serve.strategy))),
    handle(projectsApi.choose, ({ project, ...choice }) => change((db) => chooseForProject(db, project, choice))),
    handle(pricesApi.list, (wanted) => store.read((db) => listPrices(db, wanted?.clients))),
    handle(pricesApi.set, async ({ model, price }) => {
      change((db) => setOwnPrice(db, model, price));
      await repriceMarked(context);
      return store.read(listPrices);
    }),
  ];
}
