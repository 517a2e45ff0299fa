import type { ReactNode } from 'react';
import { capsApi } from '../../shared/api/caps.ts';
import { describeOffer } from '../../shared/caps.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { Button } from '../kit/controls.tsx';
import { Notice } from '../kit/feedback.tsx';

/** Nothing unless a limit is running out and no cap is set. */
export function CapOffer(): ReactNode {
  const offer = useQuery(capsApi.offer, undefined, ['status', 'settings', 'connection']).data;
  if (!offer) return null;
  const accept = (
    <Button variant="primary" title={offer.assumption} onClick={() => act(capsApi.accept, { caps: offer.caps })}>
      Cap
    </Button>
  );
  return <Notice action={accept}>{describeOffer(offer)}</Notice>;
}
