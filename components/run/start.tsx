'use client';

import { Play, Siren } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunPage } from '@/lib/contract/runs';
import { EvidenceBox } from '../evidence/box';
import { Notice, ProblemList } from '../ui/notice';
import { ActButton, Row } from './act-button';
import { JournalUpload } from './journal-upload';
import { ReasonDialog } from './reason-dialog';
import type { RunControls } from './use-run';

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
                This skips the following, and needs a review afterwards. Every check of the cluster
                still applies.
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
