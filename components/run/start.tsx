'use client';

import { useMutation } from '@tanstack/react-query';
import { Play, Siren, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { JournalReceipt, RunPage } from '@/lib/contract/runs';
import { EvidenceBox } from '../evidence/box';
import { FileButton } from '../ui/file-button';
import { ErrorNotice, Notice, ProblemList } from '../ui/notice';
import { ActButton, Row } from './act-button';
import { ReasonDialog } from './reason-dialog';
import type { RunControls } from './use-run';

export function JournalUpload({ controls }: { controls: RunControls }): ReactNode {
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: async (file: File) =>
      controls.post<JournalReceipt>('/journal', { text: await file.text() }),
  });
  return (
    <>
      <FileButton
        icon={Upload}
        label={isPending ? 'Uploading…' : 'Upload a journal'}
        onFiles={([file]) => mutate(file!)}
      />
      <div className="order-last w-full empty:hidden">
        <ErrorNotice error={error} />
        {data && (
          <Notice tone="info" role="status" title={`${count(data.added, 'new event')} recorded.`}>
            {data.torn && <p>Its last line was cut off, and is left out.</p>}
            <ProblemList problems={data.stillOpen} />
          </Notice>
        )}
      </div>
    </>
  );
}

interface StartProps {
  page: RunPage;
  clusterId: string;
  controls: RunControls;
  onStarted?(): void;
}

/** The start gate: what is unmet, and the ways through it. */
export function Start({ page, clusterId, controls, onStarted }: StartProps): ReactNode {
  const { digest, mayRun, obstacles, breakGlassObstacles } = page;
  const isOpen = obstacles.length === 0;
  async function start(breakGlassReason?: string): Promise<void> {
    await controls.post('', { digest, breakGlassReason });
    onStarted?.();
  }
  return (
    <>
      {isOpen ? (
        <p>
          It may start now.{' '}
          {mayRun
            ? 'Starting locks the cluster, and shows one step at a time.'
            : 'Your role lets you watch, and not run it.'}
        </p>
      ) : (
        <Notice tone="neutral" title="It cannot start yet">
          <ProblemList problems={obstacles} />
        </Notice>
      )}
      {mayRun && obstacles.some(({ code }) => code.startsWith('evidence-')) && (
        <EvidenceBox clusterId={clusterId} onAdded={() => void controls.recheck()} />
      )}
      {mayRun && digest && (
        <Row>
          {isOpen && (
            <ActButton variant="primary" icon={Play} act={() => start()}>
              Start the run
            </ActButton>
          )}
          {!isOpen && breakGlassObstacles.length === 0 && (
            <ReasonDialog
              changeId={controls.changeId}
              label="Break glass"
              variant="danger"
              icon={Siren}
              question="Start without waiting?"
              confirm="Break glass and start"
              field="Why this cannot wait"
              onConfirm={start}
            >
              <p>
                This passes over the following, and owes a review afterwards. Every check of the
                cluster still applies.
              </p>
              <ProblemList problems={obstacles} />
            </ReasonDialog>
          )}
          {!obstacles.some(({ code }) => code === 'not-approved' || code === 'wrong-status') && (
            <JournalUpload controls={controls} />
          )}
        </Row>
      )}
    </>
  );
}
