import { FileUp } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import type { ChangeDetail } from '@/lib/contract/changes';
import { shortCommit } from '@/lib/contract/clusters';
import { buttonClass } from '../ui/button';

/** Where a change's files came from. */
export function TargetSource({ target }: Pick<ChangeDetail, 'target'>): ReactNode {
  if (!target?.pullRequest) return null;
  const { pullRequest, commit } = target;
  const isAddress = /^https?:\/\//.test(pullRequest);
  return (
    <span className="wrap-anywhere">
      From{' '}
      {isAddress ? (
        <a href={pullRequest} rel="noreferrer" className="link">
          {pullRequest.replace(/^https?:\/\//, '')}
        </a>
      ) : (
        pullRequest
      )}
      {commit && ` at ${shortCommit(commit)}`}
    </span>
  );
}

/** Stands in the editor where the operations would. */
export function TargetFiles({
  change: { id, cluster, target },
}: {
  change: ChangeDetail;
}): ReactNode {
  if (target?.pullRequest)
    return (
      <p className="text-muted">
        The pull request’s files say who joins and leaves. Push to it to change them.
      </p>
    );
  return (
    <>
      <p className="text-muted">The changed inventory says who joins and leaves.</p>
      <Link
        href={`/clusters/${cluster.id}/changes/from-inventory?change=${id}`}
        className={`${buttonClass()} self-start`}
      >
        <FileUp />
        Give the files again
      </Link>
    </>
  );
}
