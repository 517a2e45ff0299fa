import { type ReactNode, useState } from 'react';
import { planApi } from '../../shared/api/plan.ts';
import { formatCount } from '../../shared/format.ts';
import type { PlanEstimate, PlanWeights } from '../../shared/plan.ts';
import type { Settings } from '../../shared/settings.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { Confirm } from '../kit/confirm.tsx';
import { Field, type Option, Select } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { useOverview } from '../overview/context.tsx';
import { accountLabel } from '../overview/meters.tsx';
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
  const { accounts } = useOverview();
  const [chosen, setChosen] = useState<string>();
  const query = useQuery(planApi.estimate, { account: accounts.find(({ id }) => id === chosen)?.id }, [
    'settings',
    'calls',
  ]);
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
        {accounts.length > 1 && (
          <Field label="Account" note="Weights are learnt for each account. Those that you set hold for all.">
            <Select
              label="Account"
              value={query.data?.account ?? ''}
              options={accounts.map((account) => ({ value: account.id, label: accountLabel(account, accounts) }))}
              onChange={setChosen}
            />
          </Field>
        )}
      </Card>
      <Loaded query={query}>{(estimate) => <Weights estimate={estimate} own={settings.planWeights} />}</Loaded>
    </>
  );
}

function Weights({
  estimate: { weights, startingWeights, ranges, windows },
  own,
}: {
  estimate: PlanEstimate;
  own: PlanWeights | null;
}): ReactNode {
  const basis =
    windows > 0
      ? `rest on ${formatCount(windows, 'window')} of your own meters`
      : 'are the public estimate, until your own meters say more';
  return (
    <Card
      title="How your plan weighs tokens"
      note={`As multiples of a plain input token. ${own ? 'You have set your own. The ranges' : 'These'} ${basis}.`}
      flush
    >
      {WEIGHTS.map(({ name, label, least, most }) => (
        <TextField
          key={name}
          label={label}
          note={`In use: ${weights[name]}. Probably ${ranges[name].low} to ${ranges[name].high}. The public estimate is ${startingWeights[name]}.`}
          value={own ? String(own[name]) : ''}
          placeholder="Learnt"
          size={7}
          parse={(text) => {
            const weight = parseOptionalNumber(text, least, most);
            return {
              planWeights: weight === null ? null : { read: weights.read, output: weights.output, [name]: weight },
            };
          }}
        />
      ))}
      <Field label="Start again" note="Not needed after a change of plan, which is followed within days.">
        <Confirm verb="Reset" question="Go back to the public estimate?" onConfirm={() => act(planApi.reset)}>
          Plateau forgets the weights and the limits’ sizes that it has learnt, and any that you have set.
        </Confirm>
      </Field>
    </Card>
  );
}
