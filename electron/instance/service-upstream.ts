import { createClient } from '../../shared/api/client.ts';
import { overviewApi } from '../../shared/api/overview.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { controlAddress, type ServiceInfo } from './discovery.ts';

/** Where a running service sends calls, and whether that is its stored setting. Undefined if it will not say. */
export async function askUpstream(service: ServiceInfo): Promise<{ url: string; isStored: boolean } | undefined> {
  const api = createClient(controlAddress(service), AbortSignal.timeout(5000));
  try {
    const [{ upstream }, settings] = await Promise.all([api.call(overviewApi.status), api.call(settingsApi.get)]);
    return { url: upstream, isStored: upstream === settings.upstream };
  } catch {
    return undefined;
  }
}
