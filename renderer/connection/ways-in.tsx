import type { ReactNode } from 'react';
import type { ConnectionStatus } from '../../shared/api/connection.ts';
import { WAYS_COMPARED, WAYS_IN, type WayIn } from '../../shared/ways-in.ts';
import { Segmented } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import { type Column, Table } from '../kit/table.tsx';

export const WAY_NAMES: Record<WayIn, string> = { proxy: 'Proxy', mod: 'Mod' };

const COLUMNS: Column<(typeof WAYS_COMPARED)[number]>[] = [
  { header: 'What differs', cell: ({ topic }) => <span className="muted wrap">{topic}</span> },
  ...WAYS_IN.map((way) => ({
    header: WAY_NAMES[way],
    cell: (row: (typeof WAYS_COMPARED)[number]) => <span className="wrap">{row[way]}</span>,
  })),
];

function recommendationOf({ recommended, modObstacle }: ConnectionStatus): string {
  if (modObstacle) return `The proxy is recommended: the mod would stay idle. ${modObstacle}`;
  return recommended === 'mod'
    ? 'The mod is recommended for your plan login: it saves nearly as much, and your token stays with Claude Code.'
    : 'The proxy is recommended for an API key, where it saves more. On a Pro or Max plan, choose the mod.';
}

export function WaysIn({
  status,
  via,
  onChange,
}: {
  status: ConnectionStatus;
  via: WayIn;
  onChange: (via: WayIn) => void;
}): ReactNode {
  const options = WAYS_IN.map((value) => ({ value, label: WAY_NAMES[value] }));
  return (
    <Card
      title="Two ways in"
      note={recommendationOf(status)}
      actions={<Segmented label="Way in" value={via} options={options} onChange={onChange} />}
      flush
    >
      <Table label="The two ways in" columns={COLUMNS} rows={WAYS_COMPARED} rowKey={({ topic }) => topic} />
    </Card>
  );
}
