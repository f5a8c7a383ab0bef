import type { ReactNode } from 'react';

/** Two of three: a quorum. */
export function Logo(): ReactNode {
  return (
    <span className="inline-flex items-center gap-2 text-base font-semibold tracking-tight">
      <svg viewBox="0 0 24 24" aria-hidden className="text-accent size-5" fill="currentColor">
        <circle cx="12" cy="6" r="4.5" />
        <circle cx="5.5" cy="17.5" r="4.5" />
        <circle cx="18.5" cy="17.5" r="3.5" fill="none" stroke="currentColor" strokeWidth="2" />
      </svg>
      Quorate
    </span>
  );
}
