'use client';

import { Pause, StickyNote } from 'lucide-react';
import type { ReactNode } from 'react';
import { Card } from '../ui/layout';
import { AbandonDialog } from './abandon';
import { Row } from './act-button';
import { DeferDialog } from './defer';
import { JournalUpload } from './journal-upload';
import type { RunProps } from './parts';
import { ReasonDialog } from './reason-dialog';
import { StopDialog } from './stop';

export function RunActions({ run, controls }: RunProps): ReactNode {
  const { changeId, report } = controls;
  const isPaused = run.progress.status === 'paused';
  return (
    <Card title="The whole run">
      <Row>
        {!isPaused && (
          <ReasonDialog
            changeId={changeId}
            label="Pause"
            icon={Pause}
            question="Pause the run?"
            confirm="Pause the run"
            optional
            onConfirm={(reason) => report({ type: 'paused', reason })}
          >
            <p>
              The cluster stays locked. A command that is running is not stopped; a runner stops
              before its next step.
            </p>
          </ReasonDialog>
        )}
        <ReasonDialog
          changeId={changeId}
          label="Add a note"
          icon={StickyNote}
          question="Add a note"
          field="Note"
          confirm="Add the note"
          onConfirm={(text) => report({ type: 'note', text })}
        />
        <StopDialog run={run} controls={controls} />
        {!run.lease && !isPaused && <DeferDialog run={run} controls={controls} />}
        {!run.lease?.alive && <JournalUpload controls={controls} />}
        {!run.lease && <AbandonDialog run={run} controls={controls} />}
      </Row>
    </Card>
  );
}
