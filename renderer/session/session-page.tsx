import { CLIENT_NAMES } from '../../shared/clients.ts';
import { useHasSeveralClients } from '../overview/context.tsx';
import { SessionCaps } from '../caps/session-caps.tsx';
import { SearchX } from 'lucide-react';
import { type ReactNode } from 'react';
import { ApiError } from '../../shared/api/route.ts';
import { type Conversation, type SessionDetail, sessionsApi } from '../../shared/api/sessions.ts';
import { MAIN_CONVERSATION } from '../../shared/calls.ts';
import { formatModel, formatProject } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { hrefTo, SESSION_TABS, type SessionTab, sessionView, setParameters, useParameter } from '../app/navigation.ts';
import { formatMoment, useNow } from '../app/time.ts';
import { LinkButton, Select } from '../kit/controls.tsx';
import { Badge, Empty } from '../kit/feedback.tsx';
import { Card, Page } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { Tabs } from '../kit/tabs.tsx';
import { TotalsBreakdowns, TotalsStats } from '../overview/totals.tsx';
import { SessionForecast } from '../prediction/session-forecast.tsx';
import { SessionNotices } from '../sessions/session-notices.tsx';
import { titleOf } from '../sessions/wording.ts';
import { ContextChart } from './context-chart.tsx';
import { DecisionLog } from './decision-log.tsx';
import { Inspector } from './inspector.tsx';
import { SessionActions } from './session-actions.tsx';
import { Steering } from './steering.tsx';
import { Subagents } from './subagents.tsx';
import { callsOf } from './timeline.ts';
import { useCalls } from './use-calls.ts';

const TAB_NAMES: Record<SessionTab, string> = { session: 'Overview', inspector: 'Inspector', decisions: 'Decisions' };

const UNSEEN_BY_MOD =
  'Not counted, since Claude Code tells a mod nothing of their use: titles, prompt suggestions, /btw, failed calls and auto mode’s separate checks.';

export function SessionPage({ sessionId, tab }: { sessionId: string; tab: SessionTab }): ReactNode {
  const query = useQuery(sessionsApi.get, { sessionId }, ['calls', 'settings']);
  if (query.error instanceof ApiError && query.error.status === 404) return <Missing />;
  return <Loaded query={query}>{(detail) => <SessionTabs detail={detail} tab={tab} />}</Loaded>;
}

function Missing(): ReactNode {
  const all = <LinkButton href={hrefTo('/sessions')}>Show all sessions</LinkButton>;
  return (
    <Page title="Session">
      <Empty icon={SearchX} title="This session is not stored" action={all}>
        It has been deleted, or its time to be kept has run out.
      </Empty>
    </Page>
  );
}

function nameOf(conversation: Conversation): string {
  if (conversation.id === MAIN_CONVERSATION) return 'Main thread';
  return `${conversation.agentType ?? 'Subagent'}: ${titleOf(conversation, conversation.id).slice(0, 60)}`;
}

function SessionTabs({ detail, tab }: { detail: SessionDetail; tab: SessionTab }): ReactNode {
  const { session, conversations, pins } = detail;
  const chosenId = useParameter('agent');
  const conversation = conversations.find(({ id }) => id === chosenId) ?? conversations[0];
  const conversationId = conversation?.id ?? MAIN_CONVERSATION;
  const calls = useCalls(session.id);
  const now = useNow();
  const namesClient = useHasSeveralClients();
  const subtitle = (
    <>
      <span title={session.project ?? undefined}>{formatProject(session.project)}</span> ·{' '}
      {namesClient && `${CLIENT_NAMES[session.client].name} · `}
      {formatModel(session.model)} · started {formatMoment(session.startedAt, now)}{' '}
      {session.live && <Badge tone="good">Live</Badge>}
    </>
  );
  const tabs = SESSION_TABS.map((name) => ({
    label: TAB_NAMES[name],
    href: hrefTo(sessionView(session.id, name), { agent: chosenId }),
    current: name === tab,
  }));
  return (
    <Page title={titleOf(session)} subtitle={subtitle} actions={<SessionActions session={session} />}>
      <Tabs label="Session" tabs={tabs}>
        {conversations.length > 1 && (
          <Select
            label="Conversation"
            value={conversationId}
            options={conversations.map((each) => ({ value: each.id, label: nameOf(each) }))}
            onChange={(agent) => setParameters({ agent })}
          />
        )}
      </Tabs>
      {tab === 'session' && (
        <>
          <SessionNotices session={session} />
          <TotalsStats totals={session} />
          {session.via === 'mod' && <p className="muted">{UNSEEN_BY_MOD}</p>}
          <Card
            title="Context, call by call"
            note={`Tokens in each request · ${conversation ? nameOf(conversation) : ''}`}
          >
            <Loaded query={calls}>{(all) => <ContextChart calls={callsOf(all, conversationId)} />}</Loaded>
          </Card>
          <TotalsBreakdowns totals={session} />
          <Steering session={session} />
          <SessionCaps session={session} />
          <SessionForecast sessionId={session.id} />
          <Subagents sessionId={session.id} conversations={conversations} />
        </>
      )}
      {tab === 'inspector' && conversation && (
        <Inspector key={conversationId} session={session} conversation={conversation} pins={pins} />
      )}
      {tab === 'decisions' && (
        <Loaded query={calls}>
          {(all) => <DecisionLog sessionId={session.id} calls={callsOf(all, conversationId)} />}
        </Loaded>
      )}
    </Page>
  );
}
