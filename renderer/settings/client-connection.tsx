import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { type ConnectionStatus, connectionApi, describeDisconnection } from '../../shared/api/connection.ts';
import { CLIENT_NAMES } from '../../shared/clients.ts';
import { paysToLeave } from '../../shared/report/leaving.ts';
import { client } from '../api/link.ts';
import { hrefTo } from '../app/navigation.ts';
import { Confirm } from '../kit/confirm.tsx';
import { Button, Field, LinkButton } from '../kit/controls.tsx';
import { Badge, Notice, type Tone } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { Prose } from '../kit/prose.tsx';
import { PriceOfLeaving, useOpenSessions } from '../overview/leaving.tsx';

const STATES: Record<ConnectionStatus['state'], { label: string; tone?: Tone }> = {
  connected: { label: 'Connected', tone: 'good' },
  disconnected: { label: 'Not connected' },
  incomplete: { label: 'Partly connected', tone: 'warning' },
  unreadable: { label: 'Settings unreadable', tone: 'danger' },
};

/** One client's state, with the ways to change it. `children` are more fields for its card. */
export function ClientConnection({ status, children }: { status: ConnectionStatus; children: ReactNode }): ReactNode {
  const { client: id, state, problem, refusal, settingsPath, ways, via, modObstacle } = status;
  const { name } = CLIENT_NAMES[id];
  const sessions = useOpenSessions().filter((session) => session.client === id);
  const mustAsk = sessions.some((session) => paysToLeave(session));
  const other = ways.find((way) => way !== via);
  const disconnect = useMutation({ mutationFn: () => client.call(connectionApi.disconnect, { client: id }) });
  const { data: result, error, isPending, reset } = disconnect;
  // What one disconnect said may not be true of the next, which a command may make.
  useEffect(() => {
    if (via) reset();
  }, [via, reset]);
  return (
    <section className="stack" aria-label={name}>
      <Card flush>
        <Field
          label={
            <>
              {name} <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>{' '}
              {via && ways.length > 1 && <span className="muted">through the {via}</span>}
            </>
          }
          note={<Prose text={problem ?? refusal ?? settingsPath} />}
        >
          {state === 'connected' && other && (
            <LinkButton href={hrefTo('/welcome', { client: id, via: other })}>Use the {other}…</LinkButton>
          )}
          {via && mustAsk && (
            <Confirm
              verb="Disconnect"
              question={`Disconnect ${name}?`}
              disabled={isPending}
              onConfirm={() => disconnect.mutate()}
            >
              <PriceOfLeaving sessions={sessions} />
            </Confirm>
          )}
          {via && !mustAsk && (
            <Button disabled={isPending} onClick={() => disconnect.mutate()}>
              {isPending ? 'Disconnecting…' : 'Disconnect'}
            </Button>
          )}
          {state !== 'connected' && !refusal && (
            <LinkButton variant="primary" href={hrefTo('/welcome', { client: id })}>
              Connect…
            </LinkButton>
          )}
        </Field>
        {children}
      </Card>
      {via === 'mod' && modObstacle && (
        <Notice tone="warning" title="The mod stays idle.">
          {`${modObstacle} The proxy works there.`}
        </Notice>
      )}
      {error && <Notice tone="danger">{error.message}</Notice>}
      {result && !via && <Notice tone="good">{describeDisconnection(result)}</Notice>}
    </section>
  );
}
