import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import './feedback.css';
import { Prose } from './prose.tsx';

export type Tone = 'good' | 'info' | 'warning' | 'danger';

const TONE_ICONS: Record<Tone, LucideIcon> = {
  good: CircleCheck,
  info: Info,
  warning: TriangleAlert,
  danger: CircleAlert,
};

export function Badge({ tone, children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge tone-${tone ?? 'neutral'}`}>{children}</span>;
}

interface NoticeProps {
  tone?: Tone;
  title?: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = 'info', title, action, children }: NoticeProps): ReactNode {
  const Icon = TONE_ICONS[tone];
  return (
    <div className={`notice tone-${tone}`} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon size={15} />
      <div className="notice-text grow">
        {title && <strong>{title} </strong>}
        {typeof children === 'string' ? <Prose text={children} /> : children}
      </div>
      {action}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon size={20} />
      </span>
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
      {action && <div className="row">{action}</div>}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <output className="loading" aria-label="Loading" aria-busy="true">
      <span />
      <span />
      <span />
    </output>
  );
}

interface ProgressProps {
  label: string;
  /** From 0 to 1. */
  value: number;
  tone?: Tone;
}

export function Progress({ label, value, tone = 'good' }: ProgressProps): ReactNode {
  return <progress className={`progress progress-${tone}`} aria-label={label} value={value} />;
}
