import { type ReactNode, useState } from 'react';
import { Button } from './controls.tsx';
import { Dialog } from './dialog.tsx';

interface ConfirmProps {
  /** Names both the button that asks and the one that goes ahead. */
  verb: string;
  question: string;
  onConfirm: () => void;
  disabled?: boolean;
  children: ReactNode;
}

/** A button for a step that cannot be undone. The dialog starts on Cancel. */
export function Confirm({ verb, question, onConfirm, disabled, children }: ConfirmProps): ReactNode {
  const [asking, setAsking] = useState(false);
  const close = (): void => setAsking(false);
  const goAhead = (): void => {
    close();
    onConfirm();
  };
  return (
    <>
      <Button disabled={disabled} onClick={() => setAsking(true)}>
        {verb}…
      </Button>
      {asking && (
        <Dialog title={question} text={children} onClose={close}>
          <footer className="row">
            <Button onClick={close}>Cancel</Button>
            <Button variant="danger" onClick={goAhead}>
              {verb}
            </Button>
          </footer>
        </Dialog>
      )}
    </>
  );
}
