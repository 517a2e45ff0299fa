import type { Key, ReactNode } from 'react';
import './table.css';

export interface Column<Row> {
  header: string;
  /** Named once, under the header, so that no cell has to. */
  unit?: string;
  cell: (row: Row) => ReactNode;
  /** Right-aligned, in figures of equal width. */
  numeric?: boolean;
  /** Takes the spare width, and shortens its text to fit. */
  wide?: boolean;
}

interface TableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row, index: number) => Key;
}

function classOf<Row>({ numeric, wide }: Column<Row>): string | undefined {
  return numeric ? 'cell-numeric' : wide ? 'cell-wide' : undefined;
}

/** Goes in a flush card. A link or button of class `row-link` makes its whole row clickable. */
export function Table<Row>({ label, columns, rows, rowKey }: TableProps<Row>): ReactNode {
  return (
    <div className="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.header} scope="col" className={classOf(column)}>
                {column.header}
                {column.unit && <span className="table-unit"> {column.unit}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey(row, index)}>
              {columns.map((column) => (
                <td key={column.header} className={classOf(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
