import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type PriceList, pricesApi } from '../../shared/api/settings.ts';
import { CLIENT_IDS } from '../../shared/clients.ts';
import { formatTokens } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { formatDay } from '../app/time.ts';
import { useHasClient } from '../connection/use-has-client.ts';
import { Button } from '../kit/controls.tsx';
import { Badge } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { type Column, Table } from '../kit/table.tsx';
import { PriceForm, RATES } from './price-form.tsx';

type Entry = PriceList['models'][number];

const NEW_ENTRY: Entry = { model: '', price: null, source: 'unpriced', calls: 0 };
const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD', maximumFractionDigits: 4 });

export function PriceSettings(): ReactNode {
  const clients = CLIENT_IDS.filter(useHasClient());
  const query = useQuery(pricesApi.list, { clients }, ['settings', 'calls']);
  const [editing, setEditing] = useState<Entry>();
  const columns: Column<Entry>[] = [
    {
      header: 'Model',
      wide: true,
      cell: (entry) => (
        <span className="wrap">
          <button type="button" className="row-link" onClick={() => setEditing(entry)}>
            {entry.model}
          </button>{' '}
          {entry.source === 'own' && <Badge tone="info">Your price</Badge>}
          {entry.source === 'unpriced' && <Badge tone="warning">Unpriced</Badge>}
          {entry.longPrompt && (
            <div className="muted small">
              Past {formatTokens(entry.longPrompt.above)} tokens: {dollars.format(entry.longPrompt.price.input)} in,{' '}
              {dollars.format(entry.longPrompt.price.output)} out
            </div>
          )}
        </span>
      ),
    },
    ...RATES.map(({ key, label }) => ({
      header: label,
      numeric: true,
      cell: ({ price }: Entry) => (price ? dollars.format(price[key]) : '–'),
    })),
  ];
  const add = (
    <Button icon={Plus} onClick={() => setEditing(NEW_ENTRY)}>
      Add a model
    </Button>
  );
  return (
    <Loaded query={query}>
      {({ asOf, models }) => (
        <>
          <Card
            title="Dollars per million tokens"
            note={`List prices as of ${formatDay(asOf)}. Choose a model to set your own.`}
            actions={add}
            flush
          >
            <Table label="Prices" columns={columns} rows={models} rowKey={({ model }) => model} />
          </Card>
          {editing && <PriceForm entry={editing} onClose={() => setEditing(undefined)} />}
        </>
      )}
    </Loaded>
  );
}
