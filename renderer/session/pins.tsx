import { PinOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Inspection, sentItemsOf } from '../../shared/inspection.ts';
import { Button, Field, IconButton, Input } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import type { ItemContext } from './item-list.tsx';

function describePin(path: string, inspection: Inspection): string {
  const isSent = sentItemsOf(inspection).some((item) => item.path === path);
  if (inspection.unfitPins.includes(path))
    return `${isSent ? 'In the latest request for now, but not kept for long' : 'Not kept'}: the pinned files together are too large. Unpin another.`;
  if (isSent) return 'In the latest request.';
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
