import type { ReactNode } from 'react';
import type { ConnectionStatus } from '../../shared/api/connection.ts';
import { describeRecommendation, WAYS_COMPARED, WAYS_IN, type WayIn } from '../../shared/ways-in.ts';
import { Segmented } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import { type Column, Table } from '../kit/table.tsx';

export const WAY_NAMES: Record<WayIn, string> = { proxy: 'Proxy', mod: 'Mod' };

type Compared = Column<(typeof WAYS_COMPARED)[number]>;

const TOPIC: Compared = { header: 'What differs', cell: ({ topic }) => <span className="muted wrap">{topic}</span> };

function columnOf(way: WayIn): Compared {
  return { header: WAY_NAMES[way], cell: (row) => <span className="wrap">{row[way]}</span> };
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
  const ways = WAYS_IN.toSorted((a, b) => Number(b === status.recommended) - Number(a === status.recommended));
  const options = ways.map((value) => ({ value, label: WAY_NAMES[value] }));
  const columns = [TOPIC, ...ways.map(columnOf)];
  return (
    <Card
      title="Two ways in"
      note={describeRecommendation(status.recommended, status.modObstacle)}
      actions={<Segmented label="Way in" value={via} options={options} onChange={onChange} />}
      flush
    >
      <Table label="The two ways in" columns={columns} rows={WAYS_COMPARED} rowKey={({ topic }) => topic} />
    </Card>
  );
}
