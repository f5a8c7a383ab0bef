'use client';

import { Fragment, type ReactNode } from 'react';
import { count, duration } from '@/lib/client/format';
import { useMayRender } from '@/lib/client/hooks';
import { foldWaves, type Plan, type Step } from '@/lib/core/model';
import { Card, Loading } from '../ui/layout';
import { LaterWaves } from './later-waves';

export function stepsSummary({ steps }: Plan): string {
  const minutes = steps.reduce((sum, step) => sum + step.estimatedMinutes, 0);
  return `${count(steps.length, 'step')}, estimated ${duration(minutes)}`;
}

interface StepsCardProps {
  plan: Plan;
  className: string;
  /** The list items for these steps. */
  rowsOf(steps: Step[]): ReactNode;
}

/** A plan's steps in order, with the waves that repeat one folded below it. */
export function StepsCard({ plan, className, rowsOf }: StepsCardProps): ReactNode {
  const isShown = useMayRender(plan.steps);
  return (
    <Card id="steps" title="Steps" aside={stepsSummary(plan)} flush>
      {isShown ? (
        <ol aria-label="Steps" className={className}>
          {foldWaves(plan.steps).map(({ steps, repeats }) => (
            <Fragment key={steps[0]!.id}>
              {rowsOf(steps)}
              <LaterWaves repeats={repeats} rowsOf={rowsOf} />
            </Fragment>
          ))}
        </ol>
      ) : (
        <Loading />
      )}
    </Card>
  );
}
