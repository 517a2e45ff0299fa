import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import './disclosure.css';

interface DisclosureProps {
  label: string;
  /** Follows the label, as far as there is room. */
  hint?: string;
  /** The label is a file's path, which keeps the file's name when it is shortened. */
  isPath?: boolean;
  aside?: ReactNode;
  open?: boolean;
  onToggle?: (isOpen: boolean) => void;
  children: ReactNode;
}

export function Disclosure({ label, hint, isPath, aside, open, onToggle, children }: DisclosureProps): ReactNode {
  const nameAt = isPath ? label.lastIndexOf('/') : -1;
  return (
    <details className="disclosure" open={open} onToggle={(event) => onToggle?.(event.currentTarget.open)}>
      <summary className="row">
        <ChevronRight size={13} />
        {nameAt > 0 ? (
          <span className="grow disclosure-path" title={label}>
            <span className="truncate">{label.slice(0, nameAt)}</span>
            <span className="truncate">{label.slice(nameAt)}</span>
          </span>
        ) : (
          <span className="grow truncate" title={label}>
            {label}{' '}
            <span className="muted small" aria-hidden="true">
              {hint?.slice(0, 80)}
            </span>
          </span>
        )}
        {aside && <span className="row muted small numeric">{aside}</span>}
      </summary>
      <div>{children}</div>
    </details>
  );
}

/** How a page's answer was reached, which stays behind a click. */
export function Method({
  label = 'How this is worked out',
  children,
}: {
  label?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="method muted small">
      <Disclosure label={label}>
        <div className="stack tight">{children}</div>
      </Disclosure>
    </div>
  );
}
