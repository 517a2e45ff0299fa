import { type ReactNode, useEffect, useRef } from 'react';
import { Boundary } from '../app/boundary.tsx';
import { DemoNotice, ServiceAlerts } from '../overview/alerts.tsx';
import './dashboard.css';
import { screenFor } from './screens.tsx';
import { Sidebar } from './sidebar.tsx';

export function Dashboard({ view }: { view: string }): ReactNode {
  const { section, key, element } = screenFor(view);
  const main = useRef<HTMLElement>(null);
  const shownKey = useRef(key);
  useEffect(() => {
    if (shownKey.current === key) return;
    shownKey.current = key;
    // As after a page load: a screen reader starts at the new page, and the arrow keys scroll it.
    main.current?.scrollTo(0, 0);
    main.current?.focus();
  }, [key]);
  return (
    <div className="dashboard">
      <Sidebar section={section} />
      <main ref={main} tabIndex={-1}>
        <div className="dashboard-alerts stack">
          <DemoNotice />
          <ServiceAlerts />
        </div>
        <Boundary key={key}>{element}</Boundary>
      </main>
    </div>
  );
}
