import { onFirstClick } from './clicks.ts';
import { type ReactNode, useState } from 'react';
import { Button } from './controls.tsx';
import { Dialog } from './dialog.tsx';

interface ConfirmProps {
  /** Names both the button that asks and the one that goes ahead. */
  verb: string;
  question: string;
  onConfirm: () => void;
  children: ReactNode;
}

/** A button for a step that cannot be undone. */
export function Confirm({ disabled, ...asked }: ConfirmProps & { disabled?: boolean }): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button disabled={disabled} onClick={() => setAsking(true)}>
        {asked.verb}…
      </Button>
      {asking && <ConfirmDialog {...asked} onClose={() => setAsking(false)} />}
    </>
  );
}

/** It starts on Cancel. */
export function ConfirmDialog({
  verb,
  question,
  onConfirm,
  onClose,
  children,
}: ConfirmProps & { onClose: () => void }): ReactNode {
  const goAhead = (): void => {
    onClose();
    onConfirm();
  };
  return (
    <Dialog title={question} text={children} onClose={onClose}>
      <footer className="row">
        <Button onClick={onFirstClick(onClose)}>Cancel</Button>
        <Button variant="danger" onClick={onFirstClick(goAhead)}>
          {verb}
        </Button>
      </footer>
    </Dialog>
  );
}
