import Link from 'next/link';
import type { ReactNode } from 'react';
import { shortDigest } from '@/lib/client/format';
import type { ChangeDetail } from '@/lib/contract/changes';
import { Card } from '../ui/layout';
import { StatusBadge } from '../ui/status';
import { Mono } from '../ui/text';
import { Time } from '../ui/time';

export function RevisionHistory({ change }: { change: ChangeDetail }): ReactNode {
  if (change.revisions.length === 0) return null;
  return (
    <Card title="Revisions" flush>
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
            {decisions.map(({ id, kind, by, at, comment, own }) => (
              <div key={id} className="flex flex-col gap-1">
                <p className="text-muted">
                  <StatusBadge status={kind === 'approve' ? 'approved' : 'changes-requested'} />{' '}
                  {by.name}
                  {own && ' (their own change)'}, <Time at={at} />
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
