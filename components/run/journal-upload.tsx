'use client';

import { skipToken, useQuery, useQueryClient } from '@tanstack/react-query';
import { Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { count } from '@/lib/client/format';
import { journalParts } from '@/lib/contract/journal-parts';
import type { JournalReceipt } from '@/lib/contract/runs';
import { FileButton } from '../ui/file-button';
import { ErrorNotice, Notice, ProblemList } from '../ui/notice';
import type { RunControls } from './use-run';

interface UploadState {
  /** From 0 to 1. */
  share: number;
  added: number;
  receipt?: JournalReceipt;
  error?: Error;
}

async function upload(
  changeId: string,
  file: File,
  show: (state: UploadState) => void,
): Promise<void> {
  const state: UploadState = { share: 0, added: 0 };
  show({ ...state });
  try {
    const parts = journalParts(await file.text());
    for (const [index, text] of parts.entries()) {
      const more = index < parts.length - 1;
      const path = `/changes/${changeId}/run/journal`;
      const receipt = await api<JournalReceipt>('POST', path, { text, more });
      state.added += receipt.added;
      state.share = (index + 1) / parts.length;
      show({ ...state, receipt: more ? undefined : receipt });
    }
  } catch (error) {
    show({ ...state, error: error as Error });
  }
}

/** The first part may start the run, which replaces the button. So the page's cache holds the state. */
function useUpload(changeId: string): [UploadState | undefined, (state: UploadState) => void] {
  const client = useQueryClient();
  const queryKey = ['journal-upload', changeId];
  const { data } = useQuery<UploadState>({ queryKey, queryFn: skipToken });
  return [data, (state) => void client.setQueryData(queryKey, state)];
}

export function JournalStatus({ changeId }: { changeId: string }): ReactNode {
  const [state] = useUpload(changeId);
  if (!state) return null;
  const { share, added, receipt, error } = state;
  const recorded = `${count(added, 'new event')} recorded.`;
  if (error) {
    return (
      <>
        <ErrorNotice error={error} />
        {added > 0 && <p>{recorded} Uploading the journal again adds only the rest.</p>}
      </>
    );
  }
  if (!receipt) {
    return (
      <label className="flex flex-col gap-1">
        Uploading the journal. {recorded}
        <progress
          value={share}
          className="[&::-moz-progress-bar]:bg-accent [&::-webkit-progress-bar]:bg-sunken [&::-webkit-progress-value]:bg-accent h-2 w-full overflow-hidden rounded"
        />
      </label>
    );
  }
  return (
    <Notice tone="info" role="status" title={recorded}>
      {receipt.torn && <p>Its last line was cut off, and is left out.</p>}
      <ProblemList problems={receipt.stillOpen} />
    </Notice>
  );
}

export function JournalUpload({ controls }: { controls: RunControls }): ReactNode {
  const { changeId, recheck } = controls;
  const [state, show] = useUpload(changeId);
  const isUnderWay = state !== undefined && !state.receipt && !state.error;
  return (
    <>
      {!isUnderWay && (
        <FileButton
          icon={Upload}
          label="Upload a journal"
          onFiles={([file]) => void upload(changeId, file!, show).then(recheck)}
        />
      )}
      <div className="order-last w-full empty:hidden">
        <JournalStatus changeId={changeId} />
      </div>
    </>
  );
}
