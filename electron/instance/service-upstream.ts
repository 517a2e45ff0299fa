import { settingsSchema } from '../../shared/settings.ts';
import { misuse } from '../base/user-error.ts';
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

export function checkUpstream(url: string): void {
  const fault = settingsSchema.shape.upstream.safeParse(url).error?.issues[0];
  // The URL is not quoted, as it may hold a password.
  if (fault) throw misuse(`The upstream cannot be used. ${fault.message}.`);
}
