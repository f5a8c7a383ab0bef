'use client';

import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useCallback, useRef } from 'react';
import { api } from '@/lib/client/api';
import { randomKey } from '@/lib/client/format';
import type { RunFeed, RunPage, RunView } from '@/lib/contract/runs';
import type { EventOf, RunReport } from '@/lib/core/model';

const WATCH_MS = 2_000;
const BEFORE_START_MS = 10_000;
/** Warnings depend on the time too, so the whole page is read now and then. */
const WHOLE_PAGE_MS = 60_000;

export type NewReport<Report = RunReport> = Report extends unknown
  ? Omit<Report, 'id' | 'at' | 'output'> & { output?: string }
  : never;

export interface RunControls {
  changeId: string;
  /** Resolves once the page shows the outcome. */
  post<Reply>(path: string, body: object): Promise<Reply>;
  report(...reports: NewReport[]): Promise<RunFeed>;
  recheck(): Promise<void>;
}

export const hasEnded = ({ run }: Pick<RunPage, 'run'>): boolean =>
  run?.progress.status === 'closed' || run?.progress.status === 'abandoned';

export const endingOf = ({ events }: RunView): EventOf<'closed' | 'abandoned'> | undefined =>
  events.map(({ event }) => event).find((event) => 'moves' in event);

/** Asks only for new events, and reads the page again when there are some. */
async function freshPage(path: string, known: RunPage | undefined): Promise<RunPage> {
  if (known?.run && Date.now() - Date.parse(known.now) < WHOLE_PAGE_MS) {
    const feed = await api<RunFeed>('GET', `${path}/events?after=${known.run.sequence}`);
    const { sequence, lease } = feed;
    if (feed.events.length === 0) return { ...known, run: { ...known.run, sequence, lease } };
  }
  return api<RunPage>('GET', path);
}

export function useRun<Initial extends RunPage | undefined>(
  changeId: string,
  initial: Initial,
): { page: RunPage | Initial; error: Error | null; controls: RunControls } {
  const client = useQueryClient();
  const path = `/changes/${changeId}/run`;
  const queryKey = ['run', changeId];
  const { data, error } = useQuery({
    queryKey,
    queryFn: () => freshPage(path, client.getQueryData(queryKey)),
    initialData: initial,
    staleTime: 0,
    gcTime: 0,
    retry: false,
    networkMode: 'always',
    refetchOnWindowFocus: true,
    refetchInterval: ({ state: { data: page } }) => {
      if (!page?.run) return BEFORE_START_MS;
      return hasEnded(page) ? false : WATCH_MS;
    },
  });
  const unanswered = useRef<{ text: string; ids: string[] }>(null);

  const recheck = useCallback(
    () => client.invalidateQueries({ queryKey: ['run', changeId] }),
    [client, changeId],
  );

  async function post<Reply>(below: string, body: object): Promise<Reply> {
    try {
      return await api<Reply>('POST', path + below, body);
    } finally {
      await recheck();
    }
  }

  // The same ids go out again after a lost reply, so that nothing is recorded twice.
  async function report(...reports: NewReport[]): Promise<RunFeed> {
    const text = JSON.stringify(reports);
    if (unanswered.current?.text !== text)
      unanswered.current = { text, ids: reports.map(() => `browser-${randomKey()}`) };
    const { ids } = unanswered.current;
    const at = new Date().toISOString();
    const events = reports.map((one, index) => ({ ...one, id: ids[index], at }));
    const feed = await post<RunFeed>('/events', { events });
    unanswered.current = null;
    return feed;
  }

  return { page: data ?? initial, error, controls: { changeId, post, report, recheck } };
}
