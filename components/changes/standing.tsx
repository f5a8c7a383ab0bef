import Link from 'next/link';
import type { ReactNode } from 'react';
import type { ChangeDetail, RevisionSummary } from '@/lib/contract/changes';
import type { Plan } from '@/lib/core/model/plan';
import { VerdictNotice } from '../plan/verdict';
import { Notice, ProblemList } from '../ui/notice';

interface StandingProps {
  change: ChangeDetail;
  revision: RevisionSummary;
  plan: Plan;
}

export const isSuperseded = (change: ChangeDetail, revision: RevisionSummary): boolean =>
  revision.number !== change.revision || change.status === 'draft';

export function SentBack({ revision }: { revision?: RevisionSummary }): ReactNode {
  const request = revision?.decisions.find(({ kind }) => kind === 'request-changes');
  if (!request) return null;
  return (
    <Notice
      tone="warn"
      title={`${request.by.name} requested changes to revision ${revision?.number}`}
    >
      <p className="whitespace-pre-line">{request.comment}</p>
    </Notice>
  );
}

/** Can this run, and if not, what happens next? */
export function Standing({ change, revision, plan }: StandingProps): ReactNode {
  if (isSuperseded(change, revision)) {
    return (
      <Notice tone="neutral" title="Superseded: do not run this revision">
        <Link href={`/changes/${change.id}`} className="link">
          Go to the newest
        </Link>
      </Notice>
    );
  }
  if (change.stale.length > 0) {
    return (
      <Notice tone="warn" title="Out of date: this plan cannot be approved or marked done">
        <ProblemList problems={change.stale} />
      </Notice>
    );
  }
  switch (change.status) {
    case 'approved':
      return (
        <Notice
          tone="good"
          title={`Approved by ${revision.decisions.map(({ by }) => by.name).join(', ')}`}
        >
          <p>Print the runbook and carry it out. Then mark the change done.</p>
        </Notice>
      );
    case 'changes-requested':
      return <SentBack revision={revision} />;
    case 'done':
      return (
        <Notice tone="info" title="Marked done">
          <p>
            Its end state is{' '}
            <Link
              href={`/clusters/${change.cluster.id}/inventory/${change.resultingRevision}`}
              className="link"
            >
              revision {change.resultingRevision} of the inventory
            </Link>
            .
          </p>
        </Notice>
      );
    case 'cancelled':
      return <Notice tone="neutral" title="Cancelled: do not run this plan" />;
    default:
      return <VerdictNotice verdict={plan.verdict} findings={plan.findings} />;
  }
}
