import { onFirstClick } from '../kit/clicks.ts';
import type { ReactNode } from 'react';
import { capsApi } from '../../shared/api/caps.ts';
import { describeCaps, describeOffer } from '../../shared/caps.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { Button } from '../kit/controls.tsx';
import { Notice } from '../kit/feedback.tsx';

/** Nothing unless a limit is running out and no cap is set. The brief form keeps the rest for a tooltip. */
export function CapOffer({ brief = false }: { brief?: boolean }): ReactNode {
  const offer = useQuery(capsApi.offer, undefined, ['status', 'settings', 'connection']).data;
  if (!offer) return null;
  const accept = (
    <Button
      variant="primary"
      title={offer.assumption}
      onClick={onFirstClick(() => act(capsApi.accept, { caps: offer.caps }))}
    >
      Cap
    </Button>
  );
  if (!brief) return <Notice action={accept}>{describeOffer(offer)}</Notice>;
  return (
    <div className="row cap-offer" aria-live="polite">
      <div className="grow" title={describeOffer(offer)}>
        <p>Keep {describeCaps(offer.caps)}?</p>
        <p className="muted small">
          {offer.estimate} {offer.loadsMod && 'Loads the mod.'}
        </p>
      </div>
      {accept}
    </div>
  );
}
