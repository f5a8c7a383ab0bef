import Link from 'next/link';
import type { ReactNode } from 'react';
import { changeLabel } from '@/lib/contract/changes';
import { shortCommit, type EtcdStay, type InventoryRevision } from '@/lib/contract/clusters';
import { Table } from '../ui/table';
import { Mono } from '../ui/text';
import { Time } from '../ui/time';

export function RevisionOrigin({
  change,
  commit,
}: Pick<InventoryRevision, 'change' | 'commit'>): ReactNode {
  if (commit)
    return (
      <>
        Commit <Mono>{shortCommit(commit)}</Mono>
      </>
    );
  if (!change) return 'Import or settings';
  return (
    <Link href={`/changes/${change.id}`} className="link">
      {changeLabel(change.number)} {change.title}
    </Link>
  );
}

export function RevisionTable({
  clusterId,
  revisions,
}: {
  clusterId: string;
  revisions: InventoryRevision[];
}): ReactNode {
  return (
    <Table
      label="Inventory revisions"
      rows={revisions}
      keyOf={({ number }) => number}
      columns={[
        {
          title: 'Revision',
          className: 'whitespace-nowrap',
          cell: ({ number }) => (
            <Link href={`/clusters/${clusterId}/inventory/${number}`} className="link font-medium">
              Revision {number}
            </Link>
          ),
        },
        { title: 'From', cell: (revision) => <RevisionOrigin {...revision} /> },
        { title: 'Hosts', cell: ({ hostCount }) => hostCount.toLocaleString('en') },
        { title: 'By', minor: true, cell: ({ createdBy }) => createdBy.name },
        { title: 'When', minor: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
      ]}
    />
  );
}

export function EtcdHistoryTable({ stays }: { stays: EtcdStay[] }): ReactNode {
  return (
    <Table
      label="etcd membership"
      rows={stays}
      keyOf={(_, index) => index}
      columns={[
        { title: 'Host', cell: ({ host }) => <Mono>{host}</Mono> },
        { title: 'Joined', cell: ({ joined }) => `Revision ${joined.revision}` },
        {
          title: 'Left',
          cell: ({ left }) => (left ? `Revision ${left.revision}` : 'Still a member'),
        },
      ]}
    />
  );
}
