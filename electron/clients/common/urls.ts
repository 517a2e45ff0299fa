import { settingsSchema } from '../../../shared/settings.ts';
import { isLoopbackPort } from '../../base/loopback.ts';
import { UserError } from '../../base/user-error.ts';

/** A URL as it may be shown: a password or a token can sit before the host or in the query. */
export function shownUrl(url: string): string {
  const parsed = URL.parse(url);
  return parsed?.host ? parsed.origin + parsed.pathname.replace(/\/$/, '') : 'something that is not a URL';
}

/** `source` is where the user wrote the URL. */
export function checkGateway(url: string, source: string, ownPort: number): void {
  const fault = settingsSchema.shape.upstream.safeParse(url).error?.issues[0];
  // The URL is not quoted, as it may hold a password.
  if (fault) throw new UserError(`Plateau cannot forward to the URL in ${source}. ${fault.message}.`);
  if (isLoopbackPort(url, ownPort)) throw new UserError("The upstream cannot be Plateau's own address.");
}
