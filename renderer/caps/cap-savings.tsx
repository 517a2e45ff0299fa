import type { ReactNode } from 'react';
import type { CapSaving } from '../../shared/api/caps.ts';
import { formatCount } from '../../shared/format.ts';
import { Field } from '../kit/controls.tsx';
import { Method } from '../kit/disclosure.tsx';

/** Rows for a flush card. */
export function CapSavings({ savings }: { savings: readonly CapSaving[] }): ReactNode {
  return savings.map(({ currency, prompts, subagents, text, assumption }) => (
    <Field
      key={currency + text}
      label={`Estimate: ${text}`}
      note={
        <>
          Caps lowered {formatCount(prompts, 'prompt')} and {formatCount(subagents, 'subagent')}. This is no part of the
          net saving.
          <Method>{assumption}</Method>
        </>
      }
    />
  ));
}
