import { expect, test } from 'vitest';
import { formatTable } from './table.ts';

test('columns line up after wide and combining characters', () => {
  const table = formatTable(
    ['日本語', 'e\u0301'],
    [
      { title: 'A', cell: String },
      { title: 'BB', cell: () => '1', align: 'right' },
    ],
  );
  expect(table.split('\n')).toEqual(['A       BB', '日本語   1', 'e\u0301        1']);
});
