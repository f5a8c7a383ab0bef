'use client';

import { useQuery } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import type { Progress } from '@/lib/contract/progress';

/** Shown while an import is under way. One that takes under a second shows nothing. */
export function ImportProgress(): ReactNode {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((before) => before + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  const { data } = useQuery({
    queryKey: ['progress'],
    queryFn: () => api<Progress>('GET', '/progress'),
    enabled: seconds > 0,
    refetchInterval: 1000,
    gcTime: 0,
  });
  if (seconds === 0) return null;
  return (
    <p className="text-muted flex gap-2">
      <span role="status">{data?.stages.at(-1) ?? 'Working'}…</span>
      <span className="tabular-nums">{seconds} s</span>
    </p>
  );
}
