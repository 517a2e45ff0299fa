import type { ReactNode } from 'react';
import {
  type ConnectionStatus,
  connectionApi,
  describeOpenSessions,
  type FoundClient,
} from '../../shared/api/connection.ts';
import { CLIENT_NAMES } from '../../shared/clients.ts';
import { formatCount } from '../../shared/format.ts';
import { askAboutLeaving } from '../../shared/report/leaving.ts';
import { describeRecommendation, type WayIn } from '../../shared/ways-in.ts';
import { useQuery } from '../api/use-query.ts';
import { Switch } from '../kit/controls.tsx';
import { Disclosure } from '../kit/disclosure.tsx';
import { Notice } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { Prose } from '../kit/prose.tsx';
import { useOpenSessions } from '../overview/leaving.tsx';
import { WayChoice, WaysCompared } from './ways-in.tsx';

/** How the user wants one client connected, if at all. */
export interface Wish {
  via: WayIn;
  statusLine: boolean;
  isWanted: boolean;
}

interface OfferProps {
  offer: FoundClient & Wish;
  onChange: (change: Partial<Wish>) => void;
}

const STATUS_LINE = 'statusLine';
const LOGINS = { plan: 'Found, signed in to a plan', key: 'Found, with an API key' };

function describePresence({ found, login }: FoundClient): string {
  if (!found) return 'Not found on this computer. You can connect now, and install it later';
  return login ? LOGINS[login] : 'Found';
}

/** One client: what was found, the way in that suits its login, and what connecting costs and changes. */
export function ClientOffer({ offer, isOneOfSeveral, onChange }: OfferProps & { isOneOfSeveral: boolean }): ReactNode {
  const {
    client,
    via,
    isWanted,
    status: { refusal, problem },
  } = offer;
  const { name } = CLIENT_NAMES[client];
  // With the status line, so that a user who once declined it is still offered it.
  const query = useQuery(connectionApi.status, { client, via, statusLine: true }, ['connection']);
  const include = isOneOfSeveral && !refusal && (
    <Switch label={`Include ${name}`} checked={isWanted} onChange={(on) => onChange({ isWanted: on })} />
  );
  const obstacle = refusal ?? problem;
  return (
    <Card title={name} note={describePresence(offer)} actions={include}>
      {obstacle && <Notice tone="warning">{obstacle}</Notice>}
      {isWanted ? (
        <Loaded query={query}>{(status) => <Terms offer={{ ...offer, status }} onChange={onChange} />}</Loaded>
      ) : (
        <p className="muted">It stays as it is. You can connect it later, in Settings.</p>
      )}
    </Card>
  );
}

function Terms({ offer: { client, status, via, statusLine }, onChange }: OfferProps): ReactNode {
  const sessions = useOpenSessions().filter((session) => session.client === client);
  const price = via === 'mod' && status.via === 'proxy' ? askAboutLeaving(sessions) : [];
  const warning = [describeOpenSessions(status, via) ?? [], price].flat().join(' ');
  const hasTwoWays = status.ways.length > 1;
  const changes = status.changes.filter(({ key }) => statusLine || key !== STATUS_LINE);
  return (
    <>
      {hasTwoWays && (
        <div className="row welcome-way">
          <WayChoice status={status} via={via} onChange={(way) => onChange({ via: way })} />
          <p className="grow muted small">{describeRecommendation(status.recommended, status.modObstacle)}</p>
        </div>
      )}
      {warning && <Notice tone="warning">{warning}</Notice>}
      <ul className="welcome-caveats" aria-label="Good to know">
        {status.caveats.map(({ title, text }) => (
          <li key={title}>
            <strong>{title}</strong>
            <span className="muted small">
              <Prose text={text} />
            </span>
          </li>
        ))}
      </ul>
      {status.gateway && <Notice>Your gateway stays in use: Plateau forwards to {status.gateway}.</Notice>}
      {status.changes.some(({ key }) => key === STATUS_LINE) && (
        <label className="row">
          <input
            type="checkbox"
            checked={statusLine}
            onChange={(event) => onChange({ statusLine: event.target.checked })}
          />
          Show the saving in {CLIENT_NAMES[client].name}’s status line
        </label>
      )}
      <div>
        {hasTwoWays && (
          <Disclosure label="The two ways compared">
            <WaysCompared status={status} />
          </Disclosure>
        )}
        {changes.length > 0 && <Changes status={{ ...status, changes }} />}
      </div>
    </>
  );
}

function Changes({ status: { changes, settingsPath } }: { status: ConnectionStatus }): ReactNode {
  return (
    <Disclosure label="What connecting changes" aside={formatCount(changes.length, 'entry', 'entries')}>
      <div className="stack tight welcome-changes">
        <p className="muted small">
          Its settings are in <code>{settingsPath}</code>.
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
      </div>
    </Disclosure>
  );
}
