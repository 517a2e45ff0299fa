import type { ReactNode } from 'react';
import { type ConnectionStatus, connectionApi } from '../../shared/api/connection.ts';
import { CLIENT_NAMES, DEFAULT_CLIENT } from '../../shared/clients.ts';
import type { Settings } from '../../shared/settings.ts';
import { useQuery } from '../api/use-query.ts';
import { Doctor } from '../connection/doctor.tsx';
import { UninstallField } from '../connection/uninstall.tsx';
import { CopyButton, Field } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { useOverview } from '../overview/context.tsx';
import { ClientConnection } from './client-connection.tsx';
import { TextField } from './fields.tsx';

export function ConnectionSettings({ settings }: { settings: Settings }): ReactNode {
  const query = useQuery(connectionApi.clients, undefined, ['connection']);
  const connections = query.data?.map(({ status: { state, via, connectedAt } }) => [state, via, connectedAt]);
  return (
    <>
      <Loaded query={query}>
        {(clients) =>
          clients.map(({ client, status }) => (
            <ClientConnection key={client} status={status}>
              {client === DEFAULT_CLIENT ? (
                <OwnAddresses status={status} settings={settings} />
              ) : (
                <Addresses status={status} />
              )}
            </ClientConnection>
          ))
        }
      </Loaded>
      {/* Its findings are about these connections, and go when one changes. */}
      <Doctor key={String(connections)} />
      <Card flush>
        <UninstallField />
      </Card>
    </>
  );
}

/** The service's own port and the stored upstream are the default client's. */
function OwnAddresses({ status, settings }: { status: ConnectionStatus; settings: Settings }): ReactNode {
  const { proxyUrl, upstream, isUpstreamFixed } = useOverview().status;
  const isMod = status.via === 'mod';
  const destination = isMod
    ? `The mod forwards nothing, so this does not change where ${CLIENT_NAMES[status.client].name} sends its calls. Calls to the proxy go to ${upstream}`
    : `Calls and their credentials now go to ${upstream}`;
  return (
    <>
      <Field label="Proxy address" note={isMod ? `${proxyUrl}, which the mod does not use` : proxyUrl}>
        <CopyButton text={proxyUrl} />
      </Field>
      <TextField
        label="Upstream"
        note={`${destination}${isUpstreamFixed ? '. This service was started with --upstream, so the field has no effect until it is started without.' : ''}`}
        value={settings.upstream ?? ''}
        placeholder="Automatic"
        size={30}
        parse={(text) => ({ upstream: text.trim() || null })}
      />
    </>
  );
}

/** Any other client has a port only while it is connected, and its upstream is what connecting found. */
function Addresses({ status: { client, via, proxyUrl, gateway } }: { status: ConnectionStatus }): ReactNode {
  if (!via) return null;
  const destination = gateway ?? `${CLIENT_NAMES[client].provider}, as they would without Plateau`;
  return (
    <Field label="Proxy address" note={`${proxyUrl}. Calls and their credentials go on to ${destination}.`}>
      <CopyButton text={proxyUrl} />
    </Field>
  );
}
