import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import {
  type Advice,
  type AdviceChange,
  adviceApi,
  describeBasis,
  formatSaving,
  formatShare,
} from '../../shared/api/advice.ts';
import { act, showFailure } from '../api/act.ts';
import { client } from '../api/link.ts';
import { Button } from '../kit/controls.tsx';
import { onFirstClick } from '../kit/clicks.ts';
import { Dialog } from '../kit/dialog.tsx';
import { Method } from '../kit/disclosure.tsx';
import { Badge, Notice } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';

export function AdviceCard({ advice, project }: { advice: Advice; project: string | null }): ReactNode {
  const { id, title, savedShare, addedShare, evidence, givesUp, canApply, byHand } = advice;
  const preview = useMutation({
    mutationFn: () => client.call(adviceApi.preview, { id, project }),
    onError: showFailure,
  });
  const overlaps = formatShare(addedShare) !== formatShare(savedShare);
  const actions = (
    <>
      <Badge tone="good">Saves {formatSaving(advice)}</Badge>
      {canApply && (
        <Button variant="primary" aria-label={`Apply: ${title}`} onClick={onFirstClick(() => preview.mutate())}>
          Apply…
        </Button>
      )}
    </>
  );
  function apply(change: AdviceChange): void {
    preview.reset();
    act(adviceApi.apply, { id, project, change });
  }
  return (
    <Card title={title} note={`You give up: ${givesUp}`} actions={actions}>
      {byHand && <Notice title="By hand.">{byHand}</Notice>}
      <Method label={advice.assumes ? 'The evidence, and what this assumes' : 'The evidence'}>
        {[...evidence, describeBasis(advice)].map((line) => (
          <p key={line}>{line}</p>
        ))}
        {overlaps && <p>On top of the changes above, it saves about {formatShare(addedShare)}.</p>}
      </Method>
      {preview.data && <ChangeDialog title={title} change={preview.data} onApply={apply} onClose={preview.reset} />}
    </Card>
  );
}

interface ChangeDialogProps {
  title: string;
  change: AdviceChange;
  onApply: (change: AdviceChange) => void;
  onClose: () => void;
}

function ChangeDialog({ title, change, onApply, onClose }: ChangeDialogProps): ReactNode {
  const { settingsPath, entries, caveats } = change;
  return (
    <Dialog
      title={title}
      text={`Plateau writes this to ${settingsPath}, for sessions that start from now. Undo takes it back.`}
      onClose={onClose}
    >
      <div className="stack">
        <pre>
          {entries
            .map(({ key, value, replaces }) => `${key}: ${value}${replaces ? ` (now ${replaces})` : ''}`)
            .join('\n')}
        </pre>
        {caveats.map((caveat) => (
          <Notice key={caveat} tone="warning">
            {caveat}
          </Notice>
        ))}
        <footer className="row">
          <span className="grow" />
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" onClick={onFirstClick(() => onApply(change))}>
            Apply
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}
