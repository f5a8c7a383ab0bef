'use client';

import { CircleCheckBig, PencilLine, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import type { ChangeDetail } from '@/lib/contract/changes';
import { Button } from '../ui/button';
import { Confirm } from '../ui/confirm';
import { ErrorNotice } from '../ui/notice';
import { RepeatButton } from './repeat';

export function CancelButton({ change }: { change: ChangeDetail }): ReactNode {
  const action = useAction(() => api('POST', `/changes/${change.id}/cancel`));
  if (change.unmet.cancel.length > 0) return null;
  return (
    <Confirm
      label="Cancel change"
      variant="quiet"
      question="Cancel this change?"
      confirm="Cancel it"
      action={action}
    >
      It is closed for good, and the cluster’s inventory stays as it is. Its record is kept.
    </Confirm>
  );
}

export function ReplanButton({ change }: { change: ChangeDetail }): ReactNode {
  const { id, revision, unmet } = change;
  const replan = useAction(
    () => api('POST', `/changes/${id}/replan`, { revision }),
    () => `/changes/${id}`,
  );
  if (unmet.replan.length > 0) return null;
  return (
    <>
      <div className="mt-1 flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button variant="primary" icon={RefreshCw} busy={replan.busy} onClick={() => replan.run()}>
          Plan again
        </Button>
        <span className="text-muted">
          Submits revision {revision + 1} in your name, with no approvals.
        </span>
      </div>
      <ErrorNotice error={replan.error} />
      {replan.error && <p>Choose Edit to fix the draft.</p>}
    </>
  );
}

export function ChangeActions({
  change,
  digest,
  mayRepeat,
}: {
  change: ChangeDetail;
  digest: string;
  mayRepeat: boolean;
}): ReactNode {
  const { id, unmet, status, revision } = change;
  const complete = useAction(() => api('POST', `/changes/${id}/done`, { digest }));
  const reopen = useAction(
    () => api('POST', `/changes/${id}/reopen`),
    () => `/changes/${id}`,
  );
  const needsWork = status === 'changes-requested' || change.verdict === 'blocked';
  return (
    <div className="flex flex-wrap gap-2 empty:hidden">
      {unmet.complete.length === 0 && (
        <Confirm
          label="Mark done"
          icon={CircleCheckBig}
          question="Has every step been carried out?"
          confirm="Yes, mark it done"
          action={complete}
        >
          This is for a plan that was carried out from paper, so no check is judged. The stored
          inventory and etcd membership of {change.cluster.name} move to this plan’s end state, as a
          new revision. This cannot be undone.
        </Confirm>
      )}
      {unmet.reopen.length === 0 && (
        <Confirm
          label="Edit"
          variant={needsWork ? 'primary' : 'plain'}
          icon={PencilLine}
          question={`Start revision ${revision + 1}?`}
          confirm="Start a new revision"
          action={reopen}
        >
          Revision {revision} is superseded, and any approval of it lapses.
          {!change.policy.selfApproval && ' Whoever edits or submits the change cannot approve it.'}
        </Confirm>
      )}
      {mayRepeat && status === 'done' && <RepeatButton changeId={id} />}
      <CancelButton change={change} />
    </div>
  );
}
