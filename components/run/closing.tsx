'use client';

import { CircleCheckBig } from 'lucide-react';
import type { ReactNode } from 'react';
import { Notice } from '../ui/notice';
import { ActButton, Row } from './act-button';
import type { RunProps } from './parts';

export function Closing({ run, controls, mayRun }: RunProps & { mayRun: boolean }): ReactNode {
  const isChecked = run.progress.steps.some(({ step }) => step.phase === 'post-check');
  return (
    <Notice
      tone="good"
      role="status"
      title={`Every step is finished${isChecked ? ', and the post-checks have passed' : ''}`}
    >
      <p>Closing stores what has changed, and frees the cluster.</p>
      <Row>
        {mayRun && !run.lease && (
          <ActButton
            variant="primary"
            icon={CircleCheckBig}
            act={() => controls.post('/close', {})}
          >
            Close the change
          </ActButton>
        )}
      </Row>
    </Notice>
  );
}
