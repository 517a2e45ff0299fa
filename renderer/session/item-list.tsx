import { Pin } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { formatCount, formatTokens } from '../../shared/format.ts';
import type { InspectedItem } from '../../shared/inspection.ts';
import { useQuery } from '../api/use-query.ts';
import { Swatch } from '../kit/bars.tsx';
import { Button, IconButton } from '../kit/controls.tsx';
import { Disclosure } from '../kit/disclosure.tsx';
import { Badge } from '../kit/feedback.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { Excerpt } from './compressed.tsx';
import { showControls, withoutFolder } from './display-text.ts';

export interface ItemContext {
  sessionId: string;
  conversationId: string;
  project: string | null;
  /** The name of the session's client. */
  client: string;
  pins: readonly string[];
  onPin: (path: string, pinned: boolean) => void;
}

export function tokensIn(items: readonly InspectedItem[]): number {
  return items.reduce((sum, { tokens }) => sum + tokens, 0);
}

interface ItemListProps {
  label: string;
  color: string;
  items: readonly InspectedItem[];
  context: ItemContext;
  firstShown?: number;
}

const STEP = 100;
/** A short label, such as "Your words", is followed by the start of its content. */
const ROOM_FOR_HINT = 28;
const CHANGES = { compressed: 'Compressed', folded: 'Folded', inserted: 'By Plateau' };

export function ItemList({ label, color, items, context, firstShown = 8 }: ItemListProps): ReactNode {
  const [shown, setShown] = useState(firstShown);
  const hidden = items.length - shown;
  return (
    <section className="item-list" aria-label={label}>
      <header className="row">
        <Swatch color={color} />
        <h3 className="grow">{label}</h3>
        <span className="muted small numeric">{formatTokens(tokensIn(items))}</span>
      </header>
      <ul>
        {items.slice(0, shown).map((item, index) => (
          <Item key={item.id ?? index} item={item} context={context} />
        ))}
      </ul>
      {hidden > 0 && (
        <Button variant="plain" onClick={() => setShown(shown + STEP)}>
          Show {formatCount(Math.min(hidden, STEP))} more
        </Button>
      )}
    </section>
  );
}

function Item({ item, context }: { item: InspectedItem; context: ItemContext }): ReactNode {
  const { id, label, tokens, preview, path, change } = item;
  const [isOpen, setIsOpen] = useState(false);
  const pinned = path !== undefined && context.pins.includes(path);
  const aside = (
    <>
      {change && <Badge>{CHANGES[change]}</Badge>}
      {formatTokens(tokens)}
    </>
  );
  return (
    <li>
      <Disclosure
        label={withoutFolder(label, context.project)}
        hint={path === undefined && label.length < ROOM_FOR_HINT ? showControls(preview) : undefined}
        isPath={label.startsWith('/')}
        aside={aside}
        onToggle={setIsOpen}
      >
        {isOpen &&
          (id ? <ExactText id={id} context={context} /> : <p className="muted">Only the size of this is kept.</p>)}
      </Disclosure>
      {path !== undefined && (
        <IconButton
          icon={Pin}
          label={`Pin ${path}`}
          aria-pressed={pinned}
          onClick={() => context.onPin(path, !pinned)}
        />
      )}
    </li>
  );
}

function ExactText({
  id,
  context: { sessionId, conversationId, client },
}: {
  id: string;
  context: ItemContext;
}): ReactNode {
  const query = useQuery(sessionsApi.text, { sessionId, conversationId, id }, ['calls']);
  return (
    <Loaded query={query}>
      {(text) => {
        if (!text) return <p className="muted">This text is no longer in memory.</p>;
        if (text.sent === text.client)
          return <Excerpt title={`The model got this as ${client} sent it`} text={text.sent ?? ''} />;
        return (
          <div className="columns">
            {text.sent === null ? (
              <p className="muted">This block is not in the request.</p>
            ) : (
              <Excerpt title="The model got" text={text.sent} />
            )}
            {text.client === null ? (
              <p className="muted">Plateau wrote this. {client} sent no such block.</p>
            ) : (
              <Excerpt title={`${client} sent`} text={text.client} />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}
