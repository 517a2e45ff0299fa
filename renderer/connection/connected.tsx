import { CircleAlert, CircleCheck, Radio } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ConnectionStatus } from '../../shared/api/connection.ts';
import { CLIENT_NAMES } from '../../shared/clients.ts';
import { hrefTo } from '../app/navigation.ts';
import { LinkButton } from '../kit/controls.tsx';
import { Empty } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { Prose } from '../kit/prose.tsx';
import { useOverview } from '../overview/context.tsx';

export function Connected({ statuses }: { statuses: readonly ConnectionStatus[] }): ReactNode {
  const since = Math.max(0, ...statuses.map(({ connectedAt }) => connectedAt ?? 0));
  const commands = statuses.map(({ client }) => `\`${CLIENT_NAMES[client].command}\``).join(' or ');
  const { lastCallAt, lastFailure, lastAnsweredAt, incidents } = useOverview();
  const isSince = (at: number | null): boolean => at !== null && at >= since;
  // A call that hangs is an incident long before it is a row in the ledger.
  const outage = incidents.find(({ kind, at }) => kind === 'upstream' && isSince(at));
  const failure = (isSince(lastCallAt) && lastFailure) || outage?.message;
  const arrived = isSince(lastAnsweredAt) && !failure;
  const onward = (
    <>
      {!arrived && (
        <LinkButton large href={hrefTo('/settings/connection')}>
          Nothing arrives?
        </LinkButton>
      )}
      <LinkButton variant={arrived ? 'primary' : 'normal'} large href={hrefTo('/live')}>
        Show live sessions
      </LinkButton>
    </>
  );
  return (
    <Card>
      <div aria-live="polite" className={arrived ? 'welcome-done' : undefined}>
        {arrived ? (
          <Empty icon={CircleCheck} title="The first call has arrived" action={onward}>
            Work as you always have. Savings start small, and grow with the length of a session.
          </Empty>
        ) : failure ? (
          <Empty icon={CircleAlert} title="A call has arrived, and it failed" action={onward}>
            <Prose text={failure} />
          </Empty>
        ) : (
          <Empty icon={Radio} title="Connected. Waiting for the first call…" action={onward}>
            <Prose text={`Start ${commands} in a terminal and send any prompt.`} />
          </Empty>
        )}
      </div>
    </Card>
  );
}
