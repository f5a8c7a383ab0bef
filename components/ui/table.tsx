import Link from 'next/link';
import type { ReactNode } from 'react';

export interface Column<Row> {
  title: string;
  /** Stands in the header in place of the title. */
  header?: ReactNode;
  sort?: 'ascending' | 'descending';
  /** Left out on a phone. */
  minor?: boolean;
  className?: string;
  cell(row: Row): ReactNode;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  keyOf(row: Row, index: number): string | number;
}

function cellClass({
  minor,
  className = '',
}: Pick<Column<unknown>, 'minor' | 'className'>): string {
  return `px-2 py-2 first:pl-4 last:pr-4 ${minor ? 'max-md:hidden' : ''} ${className}`;
}

export function Table<Row>({ label, columns, rows, keyOf }: TableProps<Row>): ReactNode {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="relative overflow-x-auto">
      <table className="w-full text-left">
        <thead className="text-muted text-xs">
          <tr>
            {columns.map((column) => (
              <th
                key={column.title}
                scope="col"
                aria-sort={column.sort}
                className={`font-medium ${cellClass(column)}`}
              >
                {column.header ?? column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf(row, index)} className="border-t">
              {columns.map((column) => (
                <td key={column.title} className={cellClass(column)}>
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

interface NextPageProps {
  cursor: string | null;
  /** The rest of the page's query string. */
  keep?: Record<string, string | undefined>;
}

export function NextPage({ cursor, keep }: NextPageProps): ReactNode {
  if (!cursor) return null;
  return (
    <p className="border-t px-4 py-2.5">
      <Link className="link" href={{ query: { ...keep, cursor } }}>
        Next page
      </Link>
    </p>
  );
}
