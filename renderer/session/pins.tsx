import { useMutation } from '@tanstack/react-query';
import { PinOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { sessionsApi } from '../../shared/api/sessions.ts';
import type { FileView, Inspection } from '../../shared/inspection.ts';
import { client } from '../api/link.ts';
import { Button, Field, IconButton, Input } from '../kit/controls.tsx';
import { Notice } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import type { ItemContext } from './item-list.tsx';

const VIEWS: Record<FileView, string> = {
  all: 'In the latest request.',
  part: 'Only part of it was sent. The next checkpoint brings back the rest.',
  none: 'Folded now. The next checkpoint brings it back.',
};

function describePin(path: string, { files, unfitPins }: Inspection): string {
  const view = files?.[path];
  if (unfitPins.includes(path))
    return `${view === 'all' ? 'In the latest request for now, but not kept for long' : 'Not kept'}: the pinned files together are too large. Unpin another.`;
  if (!files) return 'The session’s next call will show whether it is in the request.';
  return view ? VIEWS[view] : 'Not in the history. It is kept once the agent reads or writes it.';
}

export function Pins({
  context: { sessionId, pins, onPin },
  inspection,
}: {
  context: ItemContext;
  inspection: Inspection | null | undefined;
}): ReactNode {
  const [typed, setTyped] = useState('');
  const add = useMutation({
    mutationFn: (path: string) => client.call(sessionsApi.pin, { sessionId, path: path.trim(), pinned: true }),
    onSuccess: (_, path) => setTyped((now) => (now === path ? '' : now)),
  });
  return (
    <>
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
            add.mutate(typed);
          }}
        >
          <Input
            label="File to pin"
            placeholder="A file’s name or path"
            list="files-in-history"
            maxLength={4096}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          <datalist id="files-in-history">
            {Object.keys(inspection?.files ?? {}).map((file) => (
              <option key={file}>{file}</option>
            ))}
          </datalist>
          <Button type="submit" disabled={typed.trim() === ''}>
            Add a pin
          </Button>
        </form>
      </Card>
      {add.error && <Notice tone="danger">{add.error.message}</Notice>}
    </>
  );
}
