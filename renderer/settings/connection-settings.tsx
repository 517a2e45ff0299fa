import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { type ConnectionStatus, connectionApi, describeDisconnection } from '../../shared/api/connection.ts';
import type { Settings } from '../../shared/settings.ts';
import { client } from '../api/link.ts';
import { useQuery } from '../api/use-query.ts';
import { hrefTo } from '../app/navigation.ts';
import { Doctor } from '../connection/doctor.tsx';
import { UninstallField } from '../connection/uninstall.tsx';
import { Button, CopyButton, Field, LinkButton } from '../kit/controls.tsx';
import { Badge, Notice, type Tone } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { Prose } from '../kit/prose.tsx';
import { useOverview } from '../overview/context.tsx';
import { paysToLeave } from '../../shared/report/leaving.ts';
import { Confirm } from '../kit/confirm.tsx';
import { PriceOfLeaving, useOpenSessions } from '../overview/leaving.tsx';
import { TextField } from './fields.tsx';

const STATES: Record<ConnectionStatus['state'], { label: string; tone?: Tone }> = {
  connected: { label: 'Connected', tone: 'good' },
  disconnected: { label: 'Not connected' },
  incomplete: { label: 'Partly connected', tone: 'warning' },
  unreadable: { label: 'Settings unreadable', tone: 'danger' },
};

export function ConnectionSettings({ settings }: { settings: Settings }): ReactNode {
  const { proxyUrl, upstream, isUpstreamFixed } = useOverview().status;
  const query = useQuery(connectionApi.status, undefined, ['connection']);
  const { state, via, connectedAt } = query.data ?? {};
  const isMod = via === 'mod';
  const destination = isMod
    ? `The mod forwards nothing, so this does not change where Claude Code sends its calls. Calls to the proxy go to ${upstream}`
    : `Calls and their credentials now go to ${upstream}`;
  return (
    <>
      <Loaded query={query}>{(status) => <ClaudeCode status={status} />}</Loaded>
      <Card flush>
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
      </Card>
      {/* Its findings are about one connection, and go when that changes. */}
      <Doctor key={`${state} ${via} ${connectedAt}`} />
      <Card flush>
        <UninstallField />
      </Card>
    </>
  );
}

function ClaudeCode({
  status: { state, problem, settingsPath, via, modObstacle },
}: {
  status: ConnectionStatus;
}): ReactNode {
  const sessions = useOpenSessions();
  const other = via === 'mod' ? 'proxy' : 'mod';
  const disconnect = useMutation({ mutationFn: () => client.call(connectionApi.disconnect) });
  const { data: result, error, isPending: pending, reset } = disconnect;
  // What one disconnect said may not be true of the next, which a command may make.
  useEffect(() => {
    if (via) reset();
  }, [via, reset]);
  return (
    <>
      <Card flush>
        <Field
          label={
            <>
              Claude Code <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>{' '}
              {via && <span className="muted">through the {via}</span>}
            </>
          }
          note={problem ? <Prose text={problem} /> : settingsPath}
        >
          {state === 'connected' && <LinkButton href={hrefTo('/welcome', { via: other })}>Use the {other}…</LinkButton>}
          {via && sessions.some((each) => paysToLeave(each)) && (
            <Confirm
              verb="Disconnect"
              question="Disconnect Claude Code?"
              disabled={pending}
              onConfirm={() => disconnect.mutate()}
            >
              <PriceOfLeaving sessions={sessions} />
            </Confirm>
          )}
          {via && !sessions.some((each) => paysToLeave(each)) && (
            <Button disabled={pending} onClick={() => disconnect.mutate()}>
              {pending ? 'Disconnecting…' : 'Disconnect'}
            </Button>
          )}
          {state !== 'connected' && (
            <LinkButton variant="primary" href={hrefTo('/welcome')}>
              Connect…
            </LinkButton>
          )}
        </Field>
      </Card>
      {via === 'mod' && modObstacle && (
        <Notice tone="warning" title="The mod stays idle.">
          {`${modObstacle} The proxy works there.`}
        </Notice>
      )}
      {error && <Notice tone="danger">{error.message}</Notice>}
      {result && !via && <Notice tone="good">{describeDisconnection(result)}</Notice>}
    </>
  );
}
