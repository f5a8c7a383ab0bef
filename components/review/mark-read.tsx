'use client';

import { useEffect } from 'react';
import { api } from '@/lib/client/api';

/** Sent by the browser, so that a page that was only prefetched does not count as read. */
export function MarkRead({ changeId, revision }: { changeId: string; revision: number }): null {
  useEffect(() => {
    // If this is lost, the next comparison starts from an earlier revision and shows more.
    api('POST', `/changes/${changeId}/reads`, { revision }).catch(() => undefined);
  }, [changeId, revision]);
  return null;
}
