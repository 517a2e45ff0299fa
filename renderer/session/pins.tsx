import { PinOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type InspectedItem, type Inspection, sentItemsOf } from '../../shared/inspection.ts';
import { Button, Field, IconButton, Input } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import type { ItemContext } from './item-list.tsx';

/** A file's text in a checkpoint is a little smaller than the read that it stands for, and an excerpt much smaller. */
const WHOLE_SHARE = 0.7;

function describePin(path: string, inspection: Inspection): string {
  const tokensIn = (items: InspectedItem[]): number[] =>
    items.filter((item) => item.path === path).map(({ tokens }) => tokens);
  const sent = tokensIn(sentItemsOf(inspection)).reduce((sum, tokens) => sum + tokens, 0);
  const isWhole = sent > 0 && sent >= WHOLE_SHARE * Math.max(0, ...tokensIn(inspection.folded));
  if (inspection.unfitPins.includes(path))
    return `${isWhole ? 'In the latest request for now, but not kept for long' : 'Not kept'}: the pinned files together are too large. Unpin another.`;
  if (isWhole) return 'In the latest request.';
  if (sent > 0) return 'Only part of it was sent. The next checkpoint brings back the rest, unless it has changed.';
  if (inspection.folded.some((item) => item.path === path))
    return 'Folded now. The next checkpoint brings it back, unless it has changed.';
  return 'Not in the history: the agent has not read it, or not since a compaction. It is kept once it does.';
}

export function Pins({
  context: { pins, project, onPin },
  inspection,
}: {
  context: ItemContext;
  inspection: Inspection | null | undefined;
}): ReactNode {
  const [typed, setTyped] = useState('');
  const path = typed.trim();
  return (
    <Card title="Pinned files" note="A checkpoint keeps these whole, as far as they fit." flush>
      {pins.map((pin) => (
        <Field key={pin} label={pin} note={inspection && describePin(pin, inspection)}>
          <IconButton icon={PinOff} label={`Unpin ${pin}`} onClick={() => onPin(pin, false)} />
        </Field>
      ))}
      <form
        className="field pin-form"
        onSubmit={(event) => {
          event.preventDefault();
          onPin(path.startsWith('/') || !project ? path : `${project}/${path.replace(/^\.\//, '')}`, true);
          setTyped('');
        }}
      >
        <Input
          label="File to pin"
          placeholder="A file’s path"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" disabled={path === ''}>
          Add a pin
        </Button>
      </form>
    </Card>
  );
}
