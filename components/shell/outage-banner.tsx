'use client';

import { useQueryClient } from '@tanstack/react-query';
import { DatabaseZap } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { OUTAGE_EVENT, serverIsHealthy } from '@/lib/client/api';

const POLL_MS = 2_000;

/** For a page that is already open. It is not loaded again, as that would lose what was typed. */
export function OutageBanner(): ReactNode {
  const queries = useQueryClient();
  const [down, setDown] = useState(false);

  useEffect(() => {
    const noticed = (): void => setDown(true);
    addEventListener(OUTAGE_EVENT, noticed);
    return () => removeEventListener(OUTAGE_EVENT, noticed);
  }, []);

  useEffect(() => {
    if (!down) return;
    const timer = setInterval(async () => {
      if (!(await serverIsHealthy())) return;
      setDown(false);
      void queries.refetchQueries({ predicate: ({ state }) => state.status === 'error' });
    }, POLL_MS);
    return () => clearInterval(timer);
  }, [down, queries]);

  if (!down) return null;
  return (
    <p
      role="status"
      className="bg-warn-soft text-warn sticky top-0 z-40 flex items-center justify-center gap-2 border-b px-4 py-1.5 font-medium"
    >
      <DatabaseZap />
      Quorate or its database is away. This page reconnects by itself.
    </p>
  );
}
