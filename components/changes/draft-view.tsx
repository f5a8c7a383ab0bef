import type { ReactNode } from 'react';
import type { ChangeDetail, DraftCheck } from '@/lib/contract/changes';
import { DrainForecastCard } from '../evidence/drain-forecast';
import { FindingList } from '../plan/findings';
import { WhatChanges } from '../plan/pictures';
import { PlanPictures } from '../plan/plan-pictures';
import { StepList } from '../plan/step-list';
import { VerdictNotice } from '../plan/verdict';
import { Card } from '../ui/layout';
import { Notice } from '../ui/notice';
import { ChangeHeader } from './header';
import { RevisionHistory } from './history';
import { StateNotice } from './state-notice';

/** A change that has no plan under review, for someone who cannot edit it. */
export function DraftView({
  change,
  result,
}: {
  change: ChangeDetail;
  result: DraftCheck['result'];
}): ReactNode {
  return (
    <>
      <ChangeHeader change={change} title={change.title} status={change.status} revision={0} />
      <Notice
        tone="neutral"
        title={
          change.status === 'draft'
            ? 'This is a draft, and may still change.'
            : 'This change was cancelled before it was submitted.'
        }
      />
      {result && (
        <>
          <VerdictNotice {...result.plan} />
          {result.plan.findings.length > 0 && (
            <Card title="Findings" flush>
              <FindingList findings={result.plan.findings} steps={result.plan.steps} />
            </Card>
          )}
          <StateNotice state={result.plan.state} />
          <WhatChanges plan={result.plan} />
          <PlanPictures {...result} />
          <DrainForecastCard plan={result.plan} />
          <StepList plan={result.plan} />
        </>
      )}
      <RevisionHistory change={change} />
    </>
  );
}
