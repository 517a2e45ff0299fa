import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import './disclosure.css';

interface DisclosureProps {
  label: string;
  /** Follows the label, as far as there is room. */
  hint?: string;
  aside?: ReactNode;
  open?: boolean;
  children: ReactNode;
}

export function Disclosure({ label, hint, aside, open, children }: DisclosureProps): ReactNode {
  return (
    <details className="disclosure" open={open}>
      <summary className="row">
        <ChevronRight size={13} />
        <span className="grow truncate" title={label}>
          {label}{' '}
          <span className="muted small" aria-hidden="true">
            {hint?.slice(0, 80)}
          </span>
        </span>
        {aside && <span className="row muted small numeric">{aside}</span>}
      </summary>
      <div>{children}</div>
    </details>
  );
}
