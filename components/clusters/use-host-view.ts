import { useSearchParams } from 'next/navigation';
import { useMemo, useState } from 'react';
import * as z from 'zod';
import { useInBrowser } from '@/lib/client/hooks';
import { readFromTab, writeToTab } from '@/lib/client/tab-storage';
import { readView, writeView, type HostView } from './host-view';

/** Servers refuse a longer address. */
const LONGEST_QUERY = 4_000;

/** The view lives in the address. One too long for that is kept in the tab, and the address names it. */
export function useHostView(): [HostView, (change: Partial<HostView>) => void] {
  const query = useSearchParams();
  const inBrowser = useInBrowser();
  const [keptAs] = useState(() => query.get('kept') ?? Date.now().toString(36));
  const key = `hosts-${keptAs}`;
  const [edited, setEdited] = useState<HostView>();
  const opened = useMemo(() => {
    const kept = inBrowser && query.has('kept') && readFromTab(key, z.string());
    return readView(kept ? new URLSearchParams(kept) : query);
  }, [inBrowser, key, query]);
  const view = edited ?? opened;

  function change(changed: Partial<HostView>): void {
    const next = { ...view, page: 'selected' in changed ? view.page : 1, ...changed };
    setEdited(next);
    const whole = writeView(next);
    const fits = whole.length <= LONGEST_QUERY;
    writeToTab(key, fits ? null : whole);
    const search = fits ? whole : `kept=${keptAs}`;
    history.replaceState(null, '', search ? `?${search}` : location.pathname);
  }
  return [view, change];
}
