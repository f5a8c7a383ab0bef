'use client';

import { Network } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { IconButton } from '../ui/button';

export const PICTURES_ANCHOR = 'pictures';
/** In the address, in place of a step's id. */
export const BEFORE = 'before';

/** The choice lives in the address, so that a link shows the same moment. Null takes it back. */
export function chooseStep(id: string | null): void {
  const url = new URL(location.href);
  if (id === null) url.searchParams.delete('step');
  else url.searchParams.set('step', id);
  history.replaceState(null, '', url);
}

export const useChosenStep = (): string | null => useSearchParams().get('step');

export function ShowClusterButton({ id, number }: { id: string; number: number }): ReactNode {
  function show(): void {
    chooseStep(id);
    const pictures = document.getElementById(PICTURES_ANCHOR);
    if (pictures instanceof HTMLDetailsElement) pictures.open = true;
    pictures?.scrollIntoView();
    pictures?.querySelector('select')?.focus({ preventScroll: true });
  }
  return <IconButton icon={Network} label={`Show the cluster at step ${number}`} onClick={show} />;
}
