import type { ReactNode } from 'react';
import type { ConnectionStatus } from '../../shared/api/connection.ts';
import { WAYS_COMPARED, type WayIn } from '../../shared/ways-in.ts';
import { Segmented } from '../kit/controls.tsx';
import { type Column, Table } from '../kit/table.tsx';

const WAY_NAMES: Record<WayIn, string> = { proxy: 'Proxy', mod: 'Mod' };

type Compared = Column<(typeof WAYS_COMPARED)[number]>;

const TOPIC: Compared = { header: 'What differs', cell: ({ topic }) => <span className="muted wrap">{topic}</span> };

function columnOf(way: WayIn): Compared {
  return { header: WAY_NAMES[way], cell: (row) => <span className="wrap">{row[way]}</span> };
}

/** The one that suits the user's login comes first. */
function waysOf({ ways, recommended }: ConnectionStatus): WayIn[] {
  return ways.toSorted((a, b) => Number(b === recommended) - Number(a === recommended));
}

export function WayChoice({
  status,
  via,
  onChange,
}: {
  status: ConnectionStatus;
  via: WayIn;
  onChange: (via: WayIn) => void;
}): ReactNode {
  const options = waysOf(status).map((value) => ({ value, label: WAY_NAMES[value] }));
  return <Segmented label="Way in" value={via} options={options} onChange={onChange} />;
}

export function WaysCompared({ status }: { status: ConnectionStatus }): ReactNode {
  const columns = [TOPIC, ...waysOf(status).map(columnOf)];
  return <Table label="The two ways in" columns={columns} rows={WAYS_COMPARED} rowKey={({ topic }) => topic} />;
}
