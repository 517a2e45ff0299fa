import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatAgo } from '../../shared/format.ts';
import { linkTo } from '../app/navigation.ts';
import { useNow } from '../app/time.ts';
import { useNeedsConnecting } from '../connection/use-needs-connecting.ts';
import { LinkButton } from '../kit/controls.tsx';
import { Empty } from '../kit/feedback.tsx';
import { useOverview } from './context.tsx';

export function NoSessions(): ReactNode {
  const { lastCallAt } = useOverview();
  const needsConnecting = useNeedsConnecting();
  const now = useNow();
  if (needsConnecting) {
    const setUp = (
      <LinkButton variant="primary" {...linkTo('/welcome')}>
        Connect…
      </LinkButton>
    );
    return (
      <Empty icon={Activity} title="No live sessions" action={setUp}>
        Connect once, and each new session goes through Plateau.
      </Empty>
    );
  }
  return (
    <Empty icon={Activity} title="No live sessions">
      A session appears here with its first call.
      {lastCallAt !== null && ` The last call was ${formatAgo(lastCallAt, now)}.`}
    </Empty>
  );
}
