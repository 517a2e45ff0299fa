import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { clearFailure, useFailure } from '../api/act.ts';
import { IconButton } from '../kit/controls.tsx';
import { Notice } from '../kit/feedback.tsx';

export function FailureToast(): ReactNode {
  const message = useFailure((failure) => failure.message);
  if (message === null) return null;
  const dismiss = <IconButton icon={X} label="Dismiss" onClick={clearFailure} />;
  return (
    <div className="toast">
      <Notice tone="danger" title="That did not work." action={dismiss}>
        {message}
      </Notice>
    </div>
  );
}
