// A client component, so that a page carries its rows once as data and not again as elements.
'use client';

import { Inbox as InboxIcon } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { changeLabel, type ChangeSummary } from '@/lib/contract/changes';
import type { InboxItem } from '@/lib/contract/review';
import { ChangeBadges } from '../changes/badges';
import { Card, Empty } from '../ui/layout';
import { Time } from '../ui/time';

const SECTIONS: Record<InboxItem['waitsFor'], string> = {
  review: 'To review',
  'break-glass-review': 'Review owed after break-glass',
  run: 'Running now',
  rework: 'Sent back or blocked',
  'new-plan': 'To plan again',
  start: 'Approved, to carry out',
  'other-reviewers': 'With the reviewers',
};

/** A change with no window can start at any time, so it comes first. */
const bySoonest = (a: ChangeSummary, b: ChangeSummary): number =>
  (a.windowStart ?? '').localeCompare(b.windowStart ?? '');

function Row({ change }: { change: ChangeSummary }): ReactNode {
  const { id, number, title, cluster, author, revision, windowStart } = change;
  return (
    <li className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1 px-4 py-2.5">
      <div className="min-w-0 flex-1 basis-64">
        <Link href={`/changes/${id}`} prefetch={false} className="link font-medium wrap-anywhere">
          {title}
        </Link>
        <p className="text-muted text-[13px] wrap-anywhere">
          {changeLabel(number)}, revision {revision} · {cluster.name} · {author.name}
          {windowStart && (
            <>
              {' · '}
              <Time at={windowStart} showZone />
            </>
          )}
        </p>
      </div>
      <ChangeBadges change={change} />
    </li>
  );
}

export function Inbox({ items }: { items: InboxItem[] }): ReactNode {
  if (items.length === 0) {
    return (
      <Card flush>
        <Empty icon={InboxIcon} title="Nothing waits for you">
          Plans that you can review come here, and so do your own once you submit them.
        </Empty>
      </Card>
    );
  }
  return Object.entries(SECTIONS).map(([reason, title]) => {
    const changes = items.filter(({ waitsFor }) => waitsFor === reason).map(({ change }) => change);
    if (changes.length === 0) return null;
    return (
      <Card key={reason} title={title} aside={changes.length} flush>
        <ul aria-label={title} className="divide-y">
          {changes.toSorted(bySoonest).map((change) => (
            <Row key={change.id} change={change} />
          ))}
        </ul>
      </Card>
    );
  });
}
