import Link from 'next/link';
import type { ReactNode } from 'react';
import type { ChangeDetail, RevisionSummary } from '@/lib/contract/changes';
import type { Plan } from '@/lib/core/model';
import { VerdictNotice } from '../plan/verdict';
import { Disclosure } from '../ui/layout';
import { Notice, ProblemList } from '../ui/notice';
import { ReplanButton } from './actions';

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

function approversOf({ policy }: ChangeDetail, { decisions }: RevisionSummary): string {
  return decisions
    .filter(({ kind, deactivated }) => kind === 'approve' && !deactivated)
    .filter(({ own }) => policy.selfApproval || !own)
    .map(({ by, own }) => (own ? `${by.name} (their own change)` : by.name))
    .join(', ');
}

function LapsedApprovals({ revision }: { revision: RevisionSummary }): ReactNode {
  return revision.decisions
    .filter(({ kind, deactivated }) => kind === 'approve' && deactivated)
    .map(({ id, by }) => (
      <Notice
        key={id}
        tone="neutral"
        title={`${by.name}’s account was deactivated, so their approval no longer counts`}
      />
    ));
}

const CAUSES_SHOWN = 3;

function OutOfDate({ change }: { change: ChangeDetail }): ReactNode {
  const more = change.stale.slice(CAUSES_SHOWN);
  const byEvidence = change.stale.some(({ code }) => code === 'new-finding');
  return (
    <Notice tone="warn" title="Out of date: this plan cannot be approved or started">
      <ProblemList problems={change.stale.slice(0, CAUSES_SHOWN)} />
      {more.length > 0 && (
        <Disclosure summary={`${more.length} more`}>
          <ProblemList problems={more} />
        </Disclosure>
      )}
      {byEvidence && change.unmet.complete.length === 0 && (
        <p>If that is because it has been carried out from paper, mark it done.</p>
      )}
      <ReplanButton key={change.revision} change={change} />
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
  if (change.stale.length > 0) return <OutOfDate change={change} />;
  switch (change.status) {
    case 'approved':
      return <Notice tone="good" title={`Approved by ${approversOf(change, revision)}`} />;
    case 'running':
      return null;
    case 'abandoned':
      return <Notice tone="warn" title="Ended early: do not go on with this plan" />;
    case 'changes-requested':
      return <SentBack revision={revision} />;
    case 'done':
      return (
        <Notice tone="info" title="Done">
          {change.resultingRevision !== null && (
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
          )}
        </Notice>
      );
    case 'cancelled':
      return <Notice tone="neutral" title="Cancelled: do not run this plan" />;
    default:
      return (
        <>
          {plan.verdict === 'blocked' && <VerdictNotice {...plan} />}
          <LapsedApprovals revision={revision} />
        </>
      );
  }
}
