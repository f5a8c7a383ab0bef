import Link from 'next/link';
import type { ReactNode } from 'react';
import { shortDigest } from '@/lib/client/format';
import type { ChangeDetail } from '@/lib/contract/changes';
import { Card } from '../ui/layout';
import { StatusBadge } from '../ui/status';
import { Mono } from '../ui/text';
import { Time } from '../ui/time';

export function RevisionHistory({
  change,
  folded,
}: {
  change: ChangeDetail;
  folded?: boolean;
}): ReactNode {
  if (change.revisions.length === 0) return null;
  return (
    <Card title="Revisions and decisions" folded={folded} flush>
      <ol className="divide-y">
        {change.revisions.map(({ number, digest, submittedBy, submittedAt, decisions }) => (
          <li key={number} className="flex flex-col gap-1.5 px-4 py-3">
            <p className="flex items-center justify-between gap-2">
              <Link
                href={`/changes/${change.id}?revision=${number}`}
                prefetch={false}
                className="link font-medium"
              >
                Revision {number}
              </Link>
              {number > 1 && (
                <Link
                  href={`/changes/${change.id}?revision=${number}&since=${number - 1}`}
                  prefetch={false}
                  className="link mr-auto text-[13px]"
                >
                  Compare with {number - 1}
                </Link>
              )}
              <Mono>{shortDigest(digest)}</Mono>
            </p>
            <p className="text-muted">
              Submitted by {submittedBy.name}, <Time at={submittedAt} />
            </p>
            {decisions.map(({ id, kind, by, at, comment, own, deactivated }) => (
              <div key={id} className="flex flex-col gap-1">
                <p className="text-muted">
                  <StatusBadge status={kind === 'approve' ? 'approved' : 'changes-requested'} />{' '}
                  {by.name}
                  {own && ' (their own change)'}
                  {deactivated && ' (deactivated since)'}, <Time at={at} />
                </p>
                {comment && (
                  <p className="border-line-strong border-l-2 pl-3 whitespace-pre-line">
                    {comment}
                  </p>
                )}
              </div>
            ))}
          </li>
        ))}
      </ol>
    </Card>
  );
}
