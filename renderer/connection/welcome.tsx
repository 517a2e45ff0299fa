import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { type ConnectionStatus, connectionApi, describeOpenSessions } from '../../shared/api/connection.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { act } from '../api/act.ts';
import { client } from '../api/link.ts';
import { useQuery } from '../api/use-query.ts';
import { CHEAP_WAY_OUT, describeLeaving } from '../../shared/report/leaving.ts';
import { WAYS_IN, type WayIn } from '../../shared/ways-in.ts';
import { hrefTo, setParameters, useParameter } from '../app/navigation.ts';
import { useOpenSessions } from '../overview/leaving.tsx';
import { WaysIn } from './ways-in.tsx';
import { Button, LinkButton } from '../kit/controls.tsx';
import { Notice } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { Logo } from '../kit/logo.tsx';
import { Prose } from '../kit/prose.tsx';
import { DemoNotice, ServiceAlerts } from '../overview/alerts.tsx';
import { useOverview } from '../overview/context.tsx';
import { Connected } from './connected.tsx';
import './welcome.css';

const STATUS_LINE = 'statusLine';

/** The first run: what connecting changes and costs, one click to connect, and word of the first call. */
export function Welcome(): ReactNode {
  const wanted = useParameter('via');
  const chosen = WAYS_IN.find((way) => way === wanted);
  const query = useQuery(connectionApi.status, undefined, ['connection']);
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
            Claude Code resends its whole history on every call. Plateau runs on this computer and keeps that history
            from growing.
          </p>
        </div>
      </header>
      <Loaded query={query}>
        {(status) =>
          status.state === 'connected' && status.via === (chosen ?? status.via) ? (
            <Connected since={status.connectedAt} />
          ) : (
            <WayOffered via={chosen ?? status.via ?? status.recommended} />
          )
        }
      </Loaded>
    </main>
  );
}

function WayOffered({ via }: { via: WayIn }): ReactNode {
  // With the status line, so that a user who once declined it is still offered it.
  const query = useQuery(connectionApi.status, { via, statusLine: true }, ['connection']);
  return <Loaded query={query}>{(status) => <Offer status={status} via={via} />}</Loaded>;
}

function Offer({ status, via }: { status: ConnectionStatus; via: WayIn }): ReactNode {
  const leaving = describeLeaving(useOpenSessions());
  const price = via === 'mod' && status.via === 'proxy' && leaving.length > 0 ? [...leaving, CHEAP_WAY_OUT] : [];
  const warning = [describeOpenSessions(status, via) ?? [], price].flat().join(' ');
  const { demo } = useOverview().status;
  const [statusLine, setStatusLine] = useState(status.statusLine);
  const offersStatusLine = status.changes.some(({ key }) => key === STATUS_LINE);
  const changes = status.changes.filter(({ key }) => statusLine || key !== STATUS_LINE);
  const connect = useMutation({
    mutationFn: async () => {
      await client.call(connectionApi.connect, { statusLine, via });
      await client.call(settingsApi.update, { onboarded: true });
    },
  });
  const problem = connect.error?.message ?? status.problem;
  return (
    <>
      <WaysIn status={status} via={via} onChange={(way) => setParameters({ via: way })} />
      {warning && <Notice tone="warning">{warning}</Notice>}
      <div className="columns">
        <Changes status={{ ...status, changes }} />
        <Card title={via === 'mod' ? 'Good to know' : 'What a custom base URL costs'}>
          {status.caveats.map(({ title, text }) => (
            <p key={title}>
              <strong>{title}</strong>
              <span className="muted small">
                <Prose text={text} />
              </span>
            </p>
          ))}
        </Card>
      </div>
      <footer className="stack">
        {problem && <Notice tone="danger">{problem}</Notice>}
        <div className="row">
          <div className="grow">
            {offersStatusLine && (
              <label className="row">
                <input type="checkbox" checked={statusLine} onChange={(event) => setStatusLine(event.target.checked)} />
                Show the saving in Claude Code’s status line
              </label>
            )}
          </div>
          <LinkButton
            variant="plain"
            large
            href={hrefTo('/live')}
            onClick={() => act(settingsApi.update, { onboarded: true })}
          >
            Not now
          </LinkButton>
          <LinkButton large href={hrefTo('/analysis')}>
            See what I would have saved
          </LinkButton>
          <Button variant="primary" large disabled={demo || connect.isPending} onClick={() => connect.mutate()}>
            Connect Claude Code
          </Button>
        </div>
      </footer>
    </>
  );
}

function Changes({ status: { changes, settingsPath, gateway } }: { status: ConnectionStatus }): ReactNode {
  return (
    <Card title="What connecting changes">
      <p className="muted small">
        These entries go into <code>{settingsPath}</code>. A backup is kept, and disconnecting puts the file back.
      </p>
      {changes.map(({ key, value, replaces, reason }) => (
        <p key={key}>
          <span className="welcome-entry truncate" title={`${key} = ${value}`}>
            <strong>{key}</strong> <span className="muted">{value}</span>
          </span>
          <span className="muted small">
            {reason}
            {replaces !== null && ` (in place of ${replaces})`}
          </span>
        </p>
      ))}
      {gateway && <Notice>Your gateway stays in use: Plateau forwards to {gateway}.</Notice>}
    </Card>
  );
}
