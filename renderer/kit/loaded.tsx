import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError } from '../../shared/api/route.ts';
import { Button } from './controls.tsx';
import { Empty, Loading, Notice } from './feedback.tsx';
import { Prose } from './prose.tsx';

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** A query's loading and error states. Figures already shown stay, under a warning, when a refresh fails. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>): ReactNode {
  const retryButton = <Button onClick={() => void refetch()}>Try again</Button>;
  if (data === undefined) {
    if (!error) return <Loading />;
    return (
      <div role="alert">
        <Empty icon={CircleAlert} title="This could not be loaded" action={retryButton}>
          <Prose text={error.message} />
        </Empty>
      </div>
    );
  }
  // One banner speaks for the whole page when the service is away.
  const serviceIsAway = error instanceof ApiError && error.status === 0;
  return (
    <>
      {error && !serviceIsAway && (
        <Notice tone="warning" title="This may be out of date." action={retryButton}>
          {error.message}
        </Notice>
      )}
      {children(data)}
    </>
  );
}
