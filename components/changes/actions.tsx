'use client';

import { CircleCheckBig, Eye, PencilLine } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import type { ChangeDetail } from '@/lib/contract/changes';
import { buttonClass } from '../ui/button';
import { Confirm } from '../ui/confirm';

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

export function ChangeActions({
  change,
  digest,
}: {
  change: ChangeDetail;
  digest: string;
}): ReactNode {
  const { id, unmet, stale, status, revision } = change;
  const complete = useAction(() => api('POST', `/changes/${id}/done`, { digest }));
  const reopen = useAction(
    () => api('POST', `/changes/${id}/reopen`),
    () => `/changes/${id}`,
  );
  const needsWork =
    stale.length > 0 || status === 'changes-requested' || change.verdict === 'blocked';
  return (
    <div className="flex flex-wrap gap-2 empty:hidden">
      {status === 'in-review' && unmet.requestChanges.length === 0 && (
        <a href="#review" className={buttonClass('primary')}>
          <Eye />
          Go to the review
        </a>
      )}
      {unmet.complete.length === 0 && (
        <Confirm
          label="Mark done"
          variant="primary"
          icon={CircleCheckBig}
          question="Has every step been carried out?"
          confirm="Yes, mark it done"
          action={complete}
        >
          The stored inventory and etcd membership of {change.cluster.name} move to this plan’s end
          state, as a new revision. This cannot be undone.
        </Confirm>
      )}
      {unmet.reopen.length === 0 && (
        <Confirm
          label={stale.length > 0 ? 'Plan again' : 'Edit'}
          variant={needsWork ? 'primary' : 'plain'}
          icon={PencilLine}
          question={`Start revision ${revision + 1}?`}
          confirm="Start a new revision"
          action={reopen}
        >
          Revision {revision} is superseded, and any approval of it lapses. Whoever edits or submits
          the change cannot approve it.
        </Confirm>
      )}
      <CancelButton change={change} />
    </div>
  );
}
