import Link from 'next/link';
import type { ReactNode } from 'react';
import type { ChangeDetail, DrawnPlan, RevisionSummary } from '@/lib/contract/changes';
import { StrandedEdits } from '../editor/save-state';
import { Outline } from '../plan/outline';
import { QuorumTimeline, WhatChanges } from '../plan/pictures';
import { StepList, stepsSummary } from '../plan/step-list';
import { Card, Columns } from '../ui/layout';
import { Facts, Mono } from '../ui/text';
import { WindowTimes } from '../ui/time';
import { ChangeActions } from './actions';
import { ChangeHeader } from './header';
import { RevisionHistory } from './history';
import { ReviewCard } from './review-card';
import { RunbookLinks, revisionUrl } from './runbook-links';
import { Standing, isSuperseded } from './standing';

interface ReviewPageProps {
  change: ChangeDetail;
  revision: RevisionSummary;
  drawn: DrawnPlan;
  mayDownload: boolean;
}

function Particulars({
  change,
  revision,
  drawn: { plan },
}: Omit<ReviewPageProps, 'mayDownload'>): ReactNode {
  const { tag, treatedAs } = plan.kubespray;
  const inventory = (
    <>
      <Link
        href={`/clusters/${change.cluster.id}/inventory/${revision.inventoryRevision}`}
        className="link"
      >
        Revision {revision.inventoryRevision}
      </Link>
      , at <Mono>{plan.inventory.path}</Mono>
    </>
  );
  return (
    <Card title="Particulars">
      <Facts
        stacked
        rows={[
          [
            'Window',
            plan.window ? <WindowTimes key="window" window={plan.window} /> : 'None booked',
          ],
          ['Length', stepsSummary(plan)],
          ['Kubespray', treatedAs ? `${tag}, treated as ${treatedAs}` : tag],
          ['Inventory', inventory],
          ['Digest', <Mono key="digest">{plan.digest}</Mono>],
        ]}
      />
    </Card>
  );
}

export function ReviewPage({ change, revision, drawn, mayDownload }: ReviewPageProps): ReactNode {
  const { plan } = drawn;
  const url = revisionUrl(change.id, revision.number);
  // What blocks a plan is the first thing to read; otherwise the decision comes after the facts.
  const blocked = plan.verdict === 'blocked';
  const review = (
    <ReviewCard key={revision.number} change={change} revision={revision} plan={plan} />
  );
  const superseded = isSuperseded(change, revision);
  const status = superseded ? 'superseded' : change.stale.length > 0 ? 'stale' : change.status;
  return (
    <>
      <ChangeHeader
        change={change}
        title={plan.title}
        status={status}
        revision={revision.number}
        actions={<RunbookLinks url={url} />}
      />
      <StrandedEdits change={change} />
      <Columns
        side={
          <>
            <Particulars change={change} revision={revision} drawn={drawn} />
            <RevisionHistory change={change} />
          </>
        }
      >
        <Standing change={change} revision={revision} plan={plan} />
        {!superseded && <ChangeActions key={change.status} change={change} digest={plan.digest} />}

        {blocked && review}
        <WhatChanges plan={plan} description={plan.description} />
        <QuorumTimeline {...drawn} />
        {!blocked && review}
      </Columns>
      <Columns
        pinned
        side={
          <div className="max-lg:hidden">
            <Outline plan={plan} />
          </div>
        }
      >
        <StepList plan={plan} inventoryUrl={mayDownload ? `${url}/inventory` : undefined} />
      </Columns>
    </>
  );
}
