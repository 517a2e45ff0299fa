import { describePendingResend } from './wording.ts';
import type { ReactNode } from 'react';
import type { Session } from '../../shared/api/sessions.ts';
import { describeResume, warnOfSize } from '../../shared/report/leaving.ts';
import { useNow } from '../app/time.ts';
import { Notice } from '../kit/feedback.tsx';

/** What the user should know before this session's next call. */
export function SessionNotices({ session }: { session: Session }): ReactNode {
  const now = useNow();
  const [size, price] = [warnOfSize(session), describePendingResend(session) ?? describeResume(session, now)];
  return (
    <>
      {session.failure && (
        <Notice tone="danger" title="The last call failed.">
          {session.failure}
        </Notice>
      )}
      {size && <Notice tone="warning">{size}</Notice>}
      {price && <Notice>{price}</Notice>}
    </>
  );
}
