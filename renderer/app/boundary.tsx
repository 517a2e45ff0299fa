import { CircleAlert } from 'lucide-react';
import { Component, type ReactNode, Suspense } from 'react';
import { useLink } from '../api/link.ts';
import { Button } from '../kit/controls.tsx';
import { Empty, Loading } from '../kit/feedback.tsx';
import { isMissingCode } from './recovery.ts';

interface State {
  error?: Error;
}

/** Stands in for a screen while its code loads, and when it fails: an upgrade removes the files of an open page. */
export class Boundary extends Component<{ children: ReactNode }, State> {
  override state: State = {};

  static getDerivedStateFromError(error: Error): State {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
    return (
      <div role="alert">
        <Failure error={error} />
      </div>
    );
  }
}

function Failure({ error }: { error: Error }): ReactNode {
  const isAway = useLink(({ state }) => state !== 'online');
  if (isMissingCode(error) && isAway) {
    return (
      <Empty icon={CircleAlert} title="This screen needs Plateau to be running">
        It appears by itself once Plateau answers again.
      </Empty>
    );
  }
  const reload = <Button onClick={() => location.reload()}>Reload</Button>;
  return (
    <Empty icon={CircleAlert} title="This screen could not be shown" action={reload}>
      Your sessions are not affected.{' '}
      {isMissingCode(error) ? 'Plateau may have been updated since this page opened.' : error.message}
    </Empty>
  );
}
