'use client';

import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IconButton } from './button';

/** Shows a long list a page at a time, so that the page stays quick at any length. */
export function usePager<Row>(rows: Row[], size: number): { shown: Row[]; pager: ReactNode } {
  const [position, setPosition] = useState({ page: 0, length: rows.length });
  // A list of another length is another search, which starts at its top.
  const page = position.length === rows.length ? position.page : 0;
  const first = page * size;
  const shown = rows.slice(first, first + size);
  const turnTo = (next: number): void => setPosition({ page: next, length: rows.length });

  const pager = rows.length > size && (
    <div className="text-muted flex items-center justify-end gap-1 border-t px-4 py-1.5">
      <span role="status" className="mr-2 tabular-nums">
        {first + 1}–{first + shown.length} of {rows.length.toLocaleString('en')}
      </span>
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        disabled={page === 0}
        onClick={() => turnTo(page - 1)}
      />
      <IconButton
        icon={ChevronRight}
        label="Next page"
        disabled={first + size >= rows.length}
        onClick={() => turnTo(page + 1)}
      />
    </div>
  );
  return { shown, pager };
}
