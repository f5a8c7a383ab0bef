import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState, useSyncExternalStore } from 'react';
import { api } from '@/lib/client/api';
import { DraftSaver, type SaverState } from '@/lib/client/draft-saver';
import type { DraftCheck } from '@/lib/contract/changes';
import type { ApiProblem } from '@/lib/contract/common';
import type { SavedDraft } from '@/lib/contract/draft';

const RECHECK_MS = 3_000;

export interface Editor extends SaverState {
  edit: DraftSaver['edit'];
  resolve: DraftSaver['resolve'];
  saveAnyway: DraftSaver['saveAnyway'];
  /** The newest answer, which may be of an earlier version. */
  check: DraftCheck | undefined;
  checkError: Error | null;
  /** `check` is of exactly what is on screen. */
  current: boolean;
  /** The newest answer that had a plan, so that the page holds still while a field is half typed. */
  planned: DraftCheck | undefined;
  problemsAt(field: string): ApiProblem[];
  recheck(): void;
}

function useUnsavedWarning(unsaved: boolean): void {
  useEffect(() => {
    if (!unsaved) return;
    const warn = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [unsaved]);
}

export function useEditor(changeId: string, saved: SavedDraft): Editor {
  const [saver] = useState(() => new DraftSaver(changeId, saved));
  const state = useSyncExternalStore(saver.subscribe, saver.snapshot);
  useUnsavedWarning(state.status !== 'saved');

  const query = useQuery({
    queryKey: ['draft-check', changeId, state.version],
    queryFn: () => api<DraftCheck>('GET', `/changes/${changeId}/draft/check`),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: true,
    refetchInterval: ({ state: { error } }) => (error ? RECHECK_MS : false),
  });
  const check = query.data;
  const isBehind = state.status === 'saved' && check !== undefined && check.version > state.version;
  useEffect(() => {
    // If this fails, the next check tries again.
    if (isBehind) saver.catchUp().catch(() => undefined);
  }, [isBehind, saver, query.dataUpdatedAt]);
  const [planned, setPlanned] = useState<DraftCheck>();
  if (check?.result && check !== planned) setPlanned(check);

  return {
    ...state,
    edit: saver.edit,
    resolve: saver.resolve,
    saveAnyway: saver.saveAnyway,
    check,
    checkError: query.error,
    current: state.status === 'saved' && check?.version === state.version && !query.error,
    planned,
    problemsAt: (field) => check?.problems.filter((problem) => problem.field === field) ?? [],
    recheck: () => void query.refetch(),
  };
}
