import { useSyncExternalStore } from 'react';

function onHashChange(changed: () => void): () => void {
  addEventListener('hashchange', changed);
  return () => removeEventListener('hashchange', changed);
}

/** What follows the # in the page's address. Null on the server, which is never sent it. */
export function useLinkSecret(): string | null {
  return useSyncExternalStore(
    onHashChange,
    () => location.hash.slice(1),
    () => null,
  );
}
