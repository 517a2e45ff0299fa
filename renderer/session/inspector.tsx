import { CLIENT_NAMES } from '../../shared/clients.ts';
import { Layers } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Conversation, type Session, sessionsApi } from '../../shared/api/sessions.ts';
import { formatTokens } from '../../shared/format.ts';
import { type InspectedItem, type Inspection, PARTS, type Part } from '../../shared/inspection.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { formatMoment, useNow } from '../app/time.ts';
import { Breakdown } from '../kit/bars.tsx';
import { Field } from '../kit/controls.tsx';
import { Empty, Notice } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { Compressed } from './compressed.tsx';
import { withoutFolder } from './display-text.ts';
import './inspector.css';
import { type ItemContext, ItemList, tokensIn } from './item-list.tsx';
import { Pins } from './pins.tsx';

interface Group {
  label: string;
  note: string;
  color: string;
  items: readonly InspectedItem[];
}

const PART_WORDS: Record<Part, Omit<Group, 'items'>> = {
  goal: { label: 'Goal', note: 'all that you said, word for word', color: 'var(--series-1)' },
  record: {
    label: 'Earlier steps',
    note: 'results whole, or saved to files',
    color: 'var(--series-2)',
  },
  world: { label: 'World', note: 'files in use, as the disk confirmed them', color: 'var(--projected)' },
  lastAction: { label: 'Last action', note: 'the rounds just before the checkpoint', color: 'var(--series-3)' },
};

function largestFirst(items: readonly InspectedItem[]): InspectedItem[] {
  return items.toSorted((a, b) => b.tokens - a.tokens);
}

function groupsOf({ checkpointAt, preamble, parts, since }: Inspection): Group[] {
  const isCut = checkpointAt !== null;
  return [
    { label: 'System prompt and tools', note: '', color: 'var(--baseline)', items: largestFirst(preamble) },
    ...(isCut
      ? PARTS.map((part) => ({
          ...PART_WORDS[part],
          items: part === 'world' ? largestFirst(parts[part]) : parts[part],
        }))
      : []),
    {
      label: isCut ? 'Since the checkpoint' : 'History',
      note: 'the newest first',
      color: 'var(--series-5)',
      items: since.toReversed(),
    },
  ];
}

interface InspectorProps {
  session: Session;
  conversation: Conversation;
  pins: readonly string[];
}

export function Inspector({
  session: { id: sessionId, project, client },
  conversation,
  pins,
}: InspectorProps): ReactNode {
  const query = useQuery(sessionsApi.inspect, { sessionId, conversationId: conversation.id }, ['calls']);
  const context: ItemContext = {
    sessionId,
    conversationId: conversation.id,
    project,
    client: CLIENT_NAMES[client].name,
    pins,
    onPin: (path, pinned) => act(sessionsApi.pin, { sessionId, path, pinned }),
  };
  return (
    <>
      <Loaded query={query}>
        {(inspection) =>
          inspection ? (
            <Request inspection={inspection} context={context} />
          ) : (
            <Card>
              <Empty icon={Layers} title="Nothing to inspect">
                Plateau holds none of this conversation’s content: no call has been answered, or the content was deleted
                for its age.
              </Empty>
            </Card>
          )
        }
      </Loaded>
      <Pins context={context} inspection={query.data} />
    </>
  );
}

function Request({ inspection, context }: { inspection: Inspection; context: ItemContext }): ReactNode {
  const { checkpointAt, requestAt, tokens, hasText, folded, refetched, compressed } = inspection;
  const now = useNow();
  const groups = groupsOf(inspection);
  const checkpoint =
    checkpointAt === null
      ? 'No checkpoint is in force'
      : `Under the checkpoint made at ${formatMoment(checkpointAt, now)}`;
  return (
    <>
      {!hasText && (
        <Notice title="Sizes only.">
          Plateau keeps a request’s text only in memory, and no longer has this one. The text returns with the session’s
          next call.
        </Notice>
      )}
      <Card
        title="The latest request"
        note={`${formatTokens(tokens)} tokens, sent at ${formatMoment(requestAt, now)}. The parts’ sizes are estimates.`}
      >
        <div className="inspector-shares">
          <Breakdown
            shares={groups.map((group) => ({ ...group, value: tokensIn(group.items) }))}
            format={formatTokens}
          />
        </div>
      </Card>
      <Card title="What the model sees" note={checkpoint}>
        {groups.map((group) => (
          <ItemList key={group.label} {...group} context={context} />
        ))}
      </Card>
      {folded.length > 0 && (
        <Card
          title="What was folded"
          note={`${context.client} still holds these, but the request leaves them out, in whole or in part. The largest come first.`}
        >
          <ItemList label="Folded" color="var(--baseline)" items={folded} context={context} firstShown={20} />
        </Card>
      )}
      {refetched.length > 0 && (
        <Card title="Fetched again" note="The agent asked for these after they had been left out." flush>
          {refetched.map(({ at, label, tokens: size, cost }, index) => (
            <Field
              key={`${at} ${index}`}
              label={withoutFolder(label, context.project)}
              note={`${formatMoment(at, now)} · ${formatTokens(size)} tokens · about ${cost}`}
            />
          ))}
        </Card>
      )}
      <Compressed blocks={compressed} project={context.project} />
    </>
  );
}
