import { CircleAlert } from 'lucide-react';
import { Component, type ReactNode, Suspense } from 'react';

import { Button } from '../kit/controls.tsx';
import { Empty, Loading } from '../kit/feedback.tsx';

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
    const reload = <Button onClick={() => location.reload()}>Reload</Button>;
    return (
      <div role="alert">
        <Empty icon={CircleAlert} title="This screen could not be shown" action={reload}>
          Your sessions are not affected. {error.message}
        </Empty>
      </div>
    );
  }
}
