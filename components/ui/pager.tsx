'use client';

import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IconButton } from './button';

interface PageTurnerProps {
  /** Counted from 0. */
  page: number;
  size: number;
  total: number;
  onTurn(page: number): void;
}

export function PageTurner({ page, size, total, onTurn }: PageTurnerProps): ReactNode {
  if (total <= size) return null;
  const first = page * size;
  return (
    <div className="text-muted flex items-center justify-end gap-1 border-t px-4 py-1.5">
      <span role="status" className="mr-2 tabular-nums">
        {first + 1}–{Math.min(first + size, total)} of {total.toLocaleString('en')}
      </span>
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        disabled={page === 0}
        onClick={() => onTurn(page - 1)}
      />
      <IconButton
        icon={ChevronRight}
        label="Next page"
        disabled={first + size >= total}
        onClick={() => onTurn(page + 1)}
      />
    </div>
  );
}

/** Shows a long list a page at a time, so that the page stays quick at any length. */
export function usePager<Row>(rows: Row[], size: number): { shown: Row[]; pager: ReactNode } {
  const [position, setPosition] = useState({ page: 0, length: rows.length });
  // A list of another length is another search, which starts at its top.
  const page = position.length === rows.length ? position.page : 0;
  const first = page * size;
  const shown = rows.slice(first, first + size);
  const turnTo = (next: number): void => setPosition({ page: next, length: rows.length });

  const pager = <PageTurner page={page} size={size} total={rows.length} onTurn={turnTo} />;
  return { shown, pager };
}
