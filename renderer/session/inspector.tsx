import { Layers, PinOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Conversation, sessionsApi } from '../../shared/api/sessions.ts';
import { formatTokens, formatUsd } from '../../shared/format.ts';
import { type Inspection, PARTS, type Part } from '../../shared/inspection.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { formatMoment, useNow } from '../app/time.ts';
import { Breakdown } from '../kit/bars.tsx';
import { Field, IconButton } from '../kit/controls.tsx';
import { Empty } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { Compressed } from './compressed.tsx';
import './inspector.css';
import { type ItemContext, ItemList, tokensIn } from './item-list.tsx';

const PART_WORDS: Record<Part, { label: string; note: string; color: string }> = {
  goal: { label: 'Goal', note: 'all that you said, word for word', color: 'var(--series-1)' },
  record: { label: 'Record', note: 'one line for each folded call', color: 'var(--series-2)' },
  world: { label: 'World', note: 'files and results in use', color: 'var(--projected)' },
  lessons: { label: 'Lessons', note: 'what failures taught', color: 'var(--series-4)' },
  lastAction: { label: 'Last action', note: 'the newest rounds, whole', color: 'var(--series-3)' },
};

/** One call's share of a small part rounds to nothing. */
const PRICED_CALLS = 100;

interface InspectorProps {
  sessionId: string;
  project: string | null;
  conversation: Conversation;
  pins: readonly string[];
}

export function Inspector({ sessionId, project, conversation, pins }: InspectorProps): ReactNode {
  const query = useQuery(sessionsApi.inspect, { sessionId, conversationId: conversation.id }, ['calls']);
  const { split, usage } = conversation;
  // What this conversation has paid for a cached token, which is what carrying one more costs on each call.
  const rate = split.reads > 0 ? split.reads / usage.cacheRead : undefined;
  const context: ItemContext = {
    project,
    pins,
    onPin: (path, pinned) => act(sessionsApi.pin, { sessionId, path, pinned }),
    describe: (tokens) =>
      formatTokens(tokens) + (rate === undefined ? '' : ` · ${formatUsd(tokens * rate * PRICED_CALLS)}`),
  };
  return (
    <>
      <Loaded query={query}>
        {(inspection) =>
          inspection ? (
            <>
              <Summary inspection={inspection} describe={context.describe} priced={rate !== undefined} />
              <Contents inspection={inspection} context={context} />
              <Compressed blocks={inspection.compressed} project={project} />
            </>
          ) : (
            <Card>
              <Empty icon={Layers} title="Nothing to inspect">
                Plateau holds none of this conversation’s content: it changed nothing, or the content is past its time
                to be kept.
              </Empty>
            </Card>
          )
        }
      </Loaded>
      <Pins context={context} />
    </>
  );
}

interface SummaryProps {
  inspection: Inspection;
  describe: ItemContext['describe'];
  priced: boolean;
}

function Summary({ inspection, describe, priced }: SummaryProps): ReactNode {
  const { checkpointAt, parts, preambleTokens, sinceCheckpointTokens } = inspection;
  const shares = [
    { label: 'System prompt and tools', value: preambleTokens, color: 'var(--baseline)' },
    ...(checkpointAt === null ? [] : PARTS.map((part) => ({ ...PART_WORDS[part], value: tokensIn(parts[part]) }))),
    {
      label: checkpointAt === null ? 'History' : 'Since the checkpoint',
      note: 'as it was first sent',
      value: sinceCheckpointTokens,
      color: 'var(--series-5)',
    },
  ];
  const note = priced
    ? `Estimated tokens, and the cost of carrying them for ${PRICED_CALLS} calls`
    : 'Estimated tokens';
  return (
    <Card title="What each part costs" note={note}>
      <div className="inspector-shares">
        <Breakdown shares={shares} format={describe} />
      </div>
    </Card>
  );
}

function Contents({ inspection, context }: { inspection: Inspection; context: ItemContext }): ReactNode {
  const { checkpointAt, parts, folded } = inspection;
  const now = useNow();
  if (checkpointAt === null) {
    return (
      <Card>
        <Empty icon={Layers} title="No checkpoint is in force">
          The model sees the whole history, and nothing is folded.
        </Empty>
      </Card>
    );
  }
  return (
    <div className="columns inspector-columns">
      <Card title="What the model sees" note={`From the checkpoint made at ${formatMoment(checkpointAt, now)}`}>
        {PARTS.map((part) => (
          <ItemList key={part} {...PART_WORDS[part]} items={parts[part]} context={context} />
        ))}
      </Card>
      <Card title="What was folded" note="No longer sent, the largest first">
        <ItemList label="Folded" color="var(--baseline)" items={folded} context={context} firstShown={20} />
      </Card>
    </div>
  );
}

function Pins({ context: { pins, onPin } }: { context: ItemContext }): ReactNode {
  if (pins.length === 0) return null;
  return (
    <Card title="Pinned files" note="Later checkpoints keep these in view." flush>
      {pins.map((path) => (
        <Field key={path} label={path}>
          <IconButton icon={PinOff} label={`Unpin ${path}`} onClick={() => onPin(path, false)} />
        </Field>
      ))}
    </Card>
  );
}
