import { Pin } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatCount, formatTokens } from '../../shared/format.ts';
import type { InspectedItem } from '../../shared/inspection.ts';
import { Swatch } from '../kit/bars.tsx';
import { Button, IconButton } from '../kit/controls.tsx';
import { Disclosure } from '../kit/disclosure.tsx';
import { showControls, withoutFolder } from './display-text.ts';

export interface ItemContext {
  project: string | null;
  pins: readonly string[];
  onPin: (path: string, pinned: boolean) => void;
  /** Tokens, and what carrying them costs. */
  describe: (tokens: number) => string;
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

export function ItemList({ label, color, items, context, firstShown = 5 }: ItemListProps): ReactNode {
  const [shown, setShown] = useState(firstShown);
  const hidden = items.length - shown;
  return (
    <section className="item-list" aria-label={label}>
      <header className="row">
        <Swatch color={color} />
        <h3 className="grow">{label}</h3>
        <span className="muted small numeric">{items.length > 0 ? context.describe(tokensIn(items)) : 'Empty'}</span>
      </header>
      <ul>
        {items.slice(0, shown).map((item, index) => (
          <Item key={`${index} ${item.label}`} item={item} context={context} />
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

function Item({
  item: { label, tokens, preview, path },
  context,
}: {
  item: InspectedItem;
  context: ItemContext;
}): ReactNode {
  const text = showControls(preview);
  const pinned = path !== undefined && context.pins.includes(path);
  return (
    <li>
      <Disclosure
        label={withoutFolder(label, context.project)}
        hint={path === undefined && label.length < ROOM_FOR_HINT ? text : undefined}
        isPath={path !== undefined}
        aside={formatTokens(tokens)}
      >
        <pre>{text}</pre>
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
