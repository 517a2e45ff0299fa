import type { ReactNode } from 'react';

/** In a dialog that deletes: all that it does not reach. */
export function WhatStays({ children }: { children: ReactNode }): ReactNode {
  return (
    <span className="paragraph">
      <strong>What stays:</strong> Your agent’s own transcripts, and your exports. {children}
    </span>
  );
}
