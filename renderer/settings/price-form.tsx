import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { type PriceList, pricesApi } from '../../shared/api/settings.ts';
import type { Price } from '../../shared/usage.ts';
import { client } from '../api/link.ts';
import { Button, Input } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';
import { Notice } from '../kit/feedback.tsx';
import { formatTokens } from '../../shared/format.ts';
import { parseNumber, inFormWords } from './parse.ts';

export const RATES: { key: keyof Price; label: string }[] = [
  { key: 'input', label: 'Input' },
  { key: 'cacheRead', label: 'Cache read' },
  { key: 'cacheWrite5m', label: '5-min write' },
  { key: 'cacheWrite1h', label: '1-hour write' },
  { key: 'output', label: 'Output' },
];

const LABELS = { model: 'Model id', ...Object.fromEntries(RATES.map(({ key, label }) => [`price.${key}`, label])) };

function parseRate(label: string, text: string): number {
  try {
    return parseNumber(text);
  } catch (thrown) {
    throw new Error(`${label}: ${(thrown as Error).message}`, { cause: thrown });
  }
}

export function PriceForm({ entry, onClose }: { entry: PriceList['models'][number]; onClose: () => void }): ReactNode {
  const [model, setModel] = useState(entry.model);
  const [typed, setTyped] = useState<Partial<Record<keyof Price, string>>>({});
  const textOf = (key: keyof Price): string => typed[key] ?? entry.price?.[key].toString() ?? '';
  const typedPrice = (): Price =>
    Object.fromEntries(RATES.map(({ key, label }) => [key, parseRate(label, textOf(key))])) as Price;
  const save = useMutation({
    mutationFn: async (price: () => Price | null) => {
      await client.call(pricesApi.set, { model, price: price() });
      onClose();
    },
  });
  return (
    <Dialog
      title={entry.model || 'Add a model'}
      text={`Dollars per million tokens. Stored calls are priced again.${entry.longPrompt ? ` Its dearer price past ${formatTokens(entry.longPrompt.above)} tokens stays, in the same proportion.` : ''}`}
      onClose={onClose}
    >
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate(typedPrice);
        }}
      >
        {!entry.model && (
          <Input
            label="Model id"
            placeholder="Model id"
            required
            value={model}
            onChange={(event) => setModel(event.target.value)}
          />
        )}
        {RATES.map(({ key, label }) => (
          <div key={key} className="row">
            <span className="grow">{label}</span>
            <Input
              label={label}
              inputMode="decimal"
              size={8}
              required
              value={textOf(key)}
              onChange={(event) => setTyped({ ...typed, [key]: event.target.value })}
            />
          </div>
        ))}
        {save.error && <Notice tone="danger">{inFormWords(save.error.message, LABELS)}</Notice>}
        <footer className="row">
          {entry.source === 'own' && <Button onClick={() => save.mutate(() => null)}>Remove my price</Button>}
          <span className="grow" />
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={save.isPending}>
            Save
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
