import type { ReactNode } from 'react';
import { planApi } from '../../shared/api/plan.ts';
import { formatCount } from '../../shared/format.ts';
import { type PlanEstimate, type PlanWeights, PUBLIC_WEIGHTS } from '../../shared/plan.ts';
import type { Settings } from '../../shared/settings.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { Confirm } from '../kit/confirm.tsx';
import { Field, type Option, Select } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { TextField, update } from './fields.tsx';
import { parseOptionalNumber } from './parse.ts';

const CURRENCIES: Option<Settings['currency']>[] = [
  { value: 'auto', label: 'Tell by each call' },
  { value: 'plan', label: 'A plan’s limits' },
  { value: 'list', label: 'List prices' },
];

const WEIGHTS: { name: keyof PlanWeights; label: string; least: number; most: number }[] = [
  { name: 'read', label: 'Weight of a cache read', least: 0, most: 1 },
  { name: 'output', label: 'Weight of output', least: 1, most: 20 },
];

export function PlanSettings({ settings }: { settings: Settings }): ReactNode {
  const query = useQuery(planApi.estimate, undefined, ['settings', 'calls']);
  return (
    <>
      <Card flush>
        <Field label="What you pay in" note="Checkpoints are decided, and savings shown, in this currency.">
          <Select
            label="What you pay in"
            value={settings.currency}
            options={CURRENCIES}
            onChange={(currency) => update({ currency })}
          />
        </Field>
      </Card>
      <Loaded query={query}>{(estimate) => <Weights estimate={estimate} own={settings.planWeights} />}</Loaded>
    </>
  );
}

function Weights({
  estimate: { weights, ranges, windows },
  own,
}: {
  estimate: PlanEstimate;
  own: PlanWeights | null;
}): ReactNode {
  const basis =
    windows > 0
      ? `rest on ${formatCount(windows, '5-hour window')} of your own meters`
      : 'are the public estimate, until your own meters say more';
  return (
    <Card
      title="How your plan weighs tokens"
      note={`As multiples of a plain input token. Anthropic publishes none. ${own ? 'You have set your own. The ranges' : 'These'} ${basis}.`}
      flush
    >
      {WEIGHTS.map(({ name, label, least, most }) => (
        <TextField
          key={name}
          label={label}
          note={`In use: ${weights[name]}. Probably ${ranges[name].low} to ${ranges[name].high}. The public estimate is ${PUBLIC_WEIGHTS[name]}.`}
          value={own ? String(own[name]) : ''}
          placeholder="Learnt"
          size={7}
          parse={(text) => {
            const weight = parseOptionalNumber(text, least, most);
            return { planWeights: weight === null ? null : { ...weights, [name]: weight } };
          }}
        />
      ))}
      <Field label="Start again" note="After a change of plan, for one.">
        <Confirm verb="Reset" question="Go back to the public estimate?" onConfirm={() => act(planApi.reset)}>
          Plateau forgets the weights and the limits’ sizes that it has learnt, and any that you have set.
        </Confirm>
      </Field>
    </Card>
  );
}
