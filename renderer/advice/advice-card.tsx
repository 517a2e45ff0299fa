import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { type Advice, type AdviceChange, adviceApi, describeBasis, formatShare } from '../../shared/api/advice.ts';
import { act, showFailure } from '../api/act.ts';
import { client } from '../api/link.ts';
import { Button } from '../kit/controls.tsx';
import { onFirstClick } from '../kit/clicks.ts';
import { Dialog } from '../kit/dialog.tsx';
import { Badge, Notice } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';

export function AdviceCard({ advice, project }: { advice: Advice; project: string | null }): ReactNode {
  const { id, title, savedShare, addedShare, saved, evidence, givesUp, canApply, byHand } = advice;
  const preview = useMutation({
    mutationFn: () => client.call(adviceApi.preview, { id, project }),
    onError: showFailure,
  });
  const overlap =
    formatShare(addedShare) === formatShare(savedShare) ? '' : `, or ${formatShare(addedShare)} on top of those above`;
  const actions = (
    <>
      <Badge tone="good">Saves {formatShare(savedShare)}</Badge>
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
    <Card title={title} note={`It would have saved ${saved}${overlap}. ${describeBasis(advice)}`} actions={actions}>
      {evidence.map((line) => (
        <p key={line}>{line}</p>
      ))}
      <p className="muted">What you give up: {givesUp}</p>
      {byHand && <Notice title="By hand.">{byHand}</Notice>}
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
