import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { connectionApi, type FoundClient } from '../../shared/api/connection.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { CLIENT_IDS, CLIENT_NAMES, type ClientId, DEFAULT_CLIENT, nameClients } from '../../shared/clients.ts';
import { WAYS_IN, type WayIn } from '../../shared/ways-in.ts';
import { act } from '../api/act.ts';
import { client as service } from '../api/link.ts';
import { useQuery } from '../api/use-query.ts';
import { hrefTo, useParameter } from '../app/navigation.ts';
import { Button, LinkButton } from '../kit/controls.tsx';
import { Notice } from '../kit/feedback.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { Logo } from '../kit/logo.tsx';
import { DemoNotice, ServiceAlerts } from '../overview/alerts.tsx';
import { useOverview } from '../overview/context.tsx';
import { ClientOffer, type Wish } from './client-offer.tsx';
import { Connected } from './connected.tsx';
import { OwnFigure } from './own-figure.tsx';
import './welcome.css';

/** What a link from Settings asks for: one client, and perhaps its other way in. */
interface Asked {
  client: ClientId | undefined;
  via: WayIn | undefined;
}

function useAsked(): Asked {
  const [client, way] = [useParameter('client'), useParameter('via')];
  const via = WAYS_IN.find((each) => each === way);
  return { client: CLIENT_IDS.find((id) => id === client) ?? (via && DEFAULT_CLIENT), via };
}

/** The first run: the user's own figure, the clients that were found, one click to connect, and word of the first call. */
export function Welcome(): ReactNode {
  const asked = useAsked();
  const query = useQuery(connectionApi.clients, undefined, ['connection']);
  useEffect(() => {
    document.title = 'Welcome to Plateau';
  }, []);
  return (
    <main className="welcome stack">
      <DemoNotice />
      <ServiceAlerts />
      <header className="row">
        <Logo size={52} />
        <div>
          <h1>Welcome to Plateau</h1>
          <p className="muted">
            A coding agent resends its whole history on every call. Plateau runs on this computer and keeps that history
            from growing.
          </p>
        </div>
      </header>
      <Loaded query={query}>
        {(clients) => <Steps key={`${asked.client} ${asked.via}`} clients={clients} asked={asked} />}
      </Loaded>
    </main>
  );
}

function firstWish({ status }: FoundClient, asked: Asked): Wish {
  const via = status.ways.find((way) => way === asked.via) ?? status.via ?? status.recommended;
  return { via, statusLine: status.statusLine, isWanted: status.refusal === null };
}

/** Every client is tried, whatever became of the one before. */
async function connectEach(wishes: readonly (Wish & { client: ClientId })[]): Promise<void> {
  const faults: string[] = [];
  for (const { client, via, statusLine } of wishes) {
    await service.call(connectionApi.connect, { client, via, statusLine }).catch(({ message }: Error) => {
      faults.push(`${CLIENT_NAMES[client].name} was not connected. ${message}`);
    });
  }
  if (faults.length < wishes.length) await service.call(settingsApi.update, { onboarded: true });
  if (faults.length > 0) throw new Error(faults.join(' '));
}

function Steps({ clients, asked }: { clients: FoundClient[]; asked: Asked }): ReactNode {
  const { demo } = useOverview().status;
  const [changes, setChanges] = useState<Partial<Record<ClientId, Partial<Wish>>>>({});
  const connect = useMutation({ mutationFn: connectEach });
  const all = clients.map((found) => ({ ...found, ...firstWish(found, asked), ...changes[found.client] }));
  const connected = all.filter(({ status, via }) => status.state === 'connected' && status.via === via);
  const named = all.filter(({ client }) => client === asked.client);
  // One that is connected stays on offer while the user tries its two ways.
  const offered = (named.length > 0 ? named : all).filter(
    (each) => !connected.includes(each) || (changes[each.client] && !connect.isSuccess),
  );
  const wanted = offered.filter(({ isWanted }) => isWanted);
  const figure = <OwnFigure ways={Object.fromEntries(all.map(({ client, via }) => [client, via]))} />;

  const isDone = offered.length === 0 || (connect.isSuccess && wanted.length === 0);
  if (isDone) {
    return (
      <>
        {figure}
        <Connected statuses={(named.length > 0 ? named : connected).map(({ status }) => status)} />
      </>
    );
  }
  const others = connected.filter((each) => !offered.includes(each)).map(({ client }) => client);
  return (
    <>
      {figure}
      {others.length > 0 && <Notice tone="good">{nameClients(others)} is connected.</Notice>}
      <div className={offered.length > 1 ? 'columns welcome-clients' : undefined}>
        {offered.map((each) => (
          <ClientOffer
            key={each.client}
            offer={each}
            isOneOfSeveral={offered.length > 1}
            onChange={(change) => setChanges({ ...changes, [each.client]: { ...changes[each.client], ...change } })}
          />
        ))}
      </div>
      <footer className="stack">
        {connect.error && <Notice tone="danger">{connect.error.message}</Notice>}
        <div className="row">
          <p className="grow muted small">Your settings are backed up, and Disconnect puts them back.</p>
          <LinkButton
            variant="plain"
            large
            href={hrefTo('/live')}
            onClick={() => act(settingsApi.update, { onboarded: true })}
          >
            Not now
          </LinkButton>
          <Button
            variant="primary"
            large
            disabled={demo || connect.isPending || wanted.length === 0}
            onClick={() => connect.mutate(wanted)}
          >
            Connect {nameClients(wanted.map(({ client }) => client))}
          </Button>
        </div>
      </footer>
    </>
  );
}
