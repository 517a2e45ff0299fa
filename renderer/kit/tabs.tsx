import type { ReactNode } from 'react';
import './tabs.css';

interface TabsProps {
  label: string;
  tabs: readonly { label: string; href: string; current: boolean }[];
  children?: ReactNode;
}

/** Links, so that each tab has an address and the back button works. */
export function Tabs({ label, tabs, children }: TabsProps): ReactNode {
  return (
    <div className="tabs">
      <nav aria-label={label}>
        {tabs.map((tab) => (
          <a key={tab.label} href={tab.href} aria-current={tab.current ? 'page' : undefined}>
            {tab.label}
          </a>
        ))}
      </nav>
      {children}
    </div>
  );
}
