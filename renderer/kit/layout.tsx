import { type ReactNode, useEffect } from 'react';
import './layout.css';

interface PageProps {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** A longer heading may be cut at two lines, and so is a tooltip too. */
const SURE_TO_FIT = 40;

/** A dashboard page: its heading, then its children in a column. */
export function Page({ title, subtitle, actions, children }: PageProps): ReactNode {
  useEffect(() => {
    document.title = `${title} – Plateau`;
  }, [title]);
  return (
    <div className="page">
      <header className="page-header">
        <div className="grow">
          <h1 title={title.length > SURE_TO_FIT ? title : undefined}>{title}</h1>
          {subtitle && <div className="muted">{subtitle}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  title?: string;
  note?: ReactNode;
  actions?: ReactNode;
  /** Lets a table or a list of rows run to the card's edges. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, note, actions, flush = false, children }: CardProps): ReactNode {
  return (
    <section className="card" aria-label={title}>
      {title && (
        <header className="card-header">
          <div className="grow">
            <h2>{title}</h2>
            {note && <p className="muted small">{note}</p>}
          </div>
          {actions && <div className="row">{actions}</div>}
        </header>
      )}
      <div className={flush ? 'card-flush' : 'card-body stack'}>{children}</div>
    </section>
  );
}

/** A row of `Stat`s. */
export function Stats({ children }: { children: ReactNode }): ReactNode {
  return <dl className="stats card">{children}</dl>;
}

interface StatProps {
  label: string;
  value: ReactNode;
  note?: ReactNode;
  tone?: 'good' | 'bad';
}

export function Stat({ label, value, note, tone }: StatProps): ReactNode {
  return (
    <div className="stat">
      <dt className="muted">{label}</dt>
      <dd className={`stat-value ${tone ?? ''}`}>{value}</dd>
      {note && <dd className="muted small">{note}</dd>}
    </div>
  );
}
