'use client';

import { Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StepProgress } from '@/lib/core/model';
import { Notice } from '../ui/notice';
import { Prose } from '../ui/text';
import { ActButton, Row } from './act-button';
import type { RunProps } from './parts';

interface HoldProps extends RunProps {
  target: StepProgress;
  mayGo: boolean;
  userId: string;
}

export function Hold({ run, controls, target: { step }, mayGo, userId }: HoldProps): ReactNode {
  const { isPointOfNoReturn, needsSecondPerson } = run.next!;
  const isOperator = run.operator.id === userId;
  const deviations = run.deviations.length;
  return (
    <Notice
      tone={isPointOfNoReturn ? 'bad' : 'warn'}
      icon={Hand}
      title={isPointOfNoReturn ? 'Point of no return: wait for a go' : 'Hold: wait for a go'}
    >
      {step.hold && (
        <p>
          Go on only if: <Prose text={step.hold} />
        </p>
      )}
      {isPointOfNoReturn && (
        <p>
          {step.undo?.how === 'impossible' ? (
            <Prose text={step.backout} />
          ) : (
            'From this step on there is no backing out.'
          )}
        </p>
      )}
      {deviations > 0 && (
        <p>
          Not all has gone as planned:{' '}
          <a href="#deviations" className="link">
            read the deviations
          </a>{' '}
          first.
        </p>
      )}
      {needsSecondPerson && (
        <p className="font-medium">
          {isOperator
            ? 'A second person must say go. Send them this page’s address; it moves on by itself.'
            : `${run.operator.name} needs a second person’s go.`}
        </p>
      )}
      <Row>
        {mayGo && !(needsSecondPerson && isOperator) && (
          <ActButton variant="primary" act={() => controls.report({ type: 'go', step: step.id })}>
            Go
          </ActButton>
        )}
      </Row>
    </Notice>
  );
}
