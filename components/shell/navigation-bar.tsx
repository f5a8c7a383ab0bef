'use client';

import { usePathname, useSearchParams } from 'next/navigation';
import { useEffect, useState, type ReactNode } from 'react';

const NAVIGATION_EVENT = 'quorate:navigation';

export function announceNavigation(url: string, kind: 'push' | 'replace' | 'traverse'): void {
  const { pathname, search } = new URL(url, location.href);
  const leaves = kind !== 'traverse' && pathname + search !== location.pathname + location.search;
  // React holds back whatever is set inside the navigation's own transition.
  queueMicrotask(() => dispatchEvent(new CustomEvent(NAVIGATION_EVENT, { detail: leaves })));
}

function Bar(): ReactNode {
  const [waiting, setWaiting] = useState(false);
  useEffect(() => {
    const begun = (event: Event): void => setWaiting((event as CustomEvent<boolean>).detail);
    addEventListener(NAVIGATION_EVENT, begun);
    return () => removeEventListener(NAVIGATION_EVENT, begun);
  }, []);
  if (!waiting) return null;
  return (
    <div
      role="progressbar"
      aria-label="Loading the page"
      className="bg-accent animate-navigation fixed inset-x-0 top-0 z-50 h-0.75 origin-left print:hidden"
    />
  );
}

/**
 * Shows that the next page is on its way. A `loading.tsx` would too, but it sends the status 200
 * before a page has checked that it may be seen, and lets Next keep the layout above it for minutes.
 */
export function NavigationBar(): ReactNode {
  // Arriving at another address resets the bar.
  return <Bar key={`${usePathname()}?${useSearchParams()}`} />;
}
