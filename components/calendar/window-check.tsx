'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import type { WindowReport } from '@/lib/contract/calendar';
import { ErrorNotice } from '../ui/notice';
import { WindowCard } from './window-card';

/** The saved draft's window, asked for again whenever its plan's digest changes. */
export function WindowCheck({ changeId, digest }: { changeId: string; digest: string }): ReactNode {
  const { data, error } = useQuery({
    queryKey: ['window', changeId, digest],
    queryFn: () => api<WindowReport>('GET', `/changes/${changeId}/revisions/draft/window`),
    placeholderData: keepPreviousData,
  });
  if (error) return <ErrorNotice error={error} />;
  return data && <WindowCard report={data} />;
}
