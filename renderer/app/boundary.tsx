import { CircleAlert } from 'lucide-react';
import { Component, type ReactNode, Suspense } from 'react';
import { useLink } from '../api/link.ts';
import { Button } from '../kit/controls.tsx';
import { Empty, Loading } from '../kit/feedback.tsx';

interface State {
  error?: Error;
}

/** Stands in for a screen while its code loads, and when it fails: an upgrade removes the files of an open page. */
export class Boundary extends Component<{ children: ReactNode }, State> {
  override state: State = {};
  #unsubscribe?: () => void;

  static getDerivedStateFromError(error: Error): State {
    return { error };
  }

  // Code that could not be fetched while the service was away is asked for again only by a new page.
  override componentDidMount(): void {
    this.#unsubscribe = useLink.subscribe((link, before) => {
      if (this.state.error && before.state === 'offline' && link.state === 'online') location.reload();
    });
  }

  override componentWillUnmount(): void {
    this.#unsubscribe?.();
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
