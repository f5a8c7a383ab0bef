// A client component, so that a page carries its rows once as data and not again as elements.
'use client';

import { GitPullRequestArrow } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { changeLabel, type ChangeSummary } from '@/lib/contract/changes';
import { Empty } from '../ui/layout';
import { Table, type Column } from '../ui/table';
import { Time } from '../ui/time';
import { ChangeBadges } from './badges';

const CLUSTER: Column<ChangeSummary> = {
  title: 'Cluster',
  minor: true,
  cell: ({ cluster }) => cluster.name,
};

const columnsFor = (oneCluster?: boolean): Column<ChangeSummary>[] => [
  {
    title: 'Change',
    cell: ({ id, number, title }) => (
      <>
        <span className="text-muted mr-2 font-mono text-xs whitespace-nowrap">
          {changeLabel(number)}
        </span>{' '}
        <Link href={`/changes/${id}`} prefetch={false} className="link font-medium wrap-anywhere">
          {title}
        </Link>
      </>
    ),
  },
  ...(oneCluster ? [] : [CLUSTER]),
  {
    title: 'Status',
    cell: (change) => (
      <>
        <ChangeBadges change={change} />
        {!oneCluster && (
          <span className="text-muted block text-xs wrap-anywhere md:hidden">
            {change.cluster.name}
          </span>
        )}
      </>
    ),
  },
  {
    title: 'Window starts',
    minor: true,
    cell: ({ windowStart }) => windowStart && <Time at={windowStart} showZone />,
  },
  { title: 'Author', minor: true, cell: ({ author }) => author.name },
];

interface ChangeTableProps {
  changes: ChangeSummary[];
  /** Every row is of one cluster, so that column is left out. */
  oneCluster?: boolean;
  empty: string;
}

export function ChangeTable({ changes, oneCluster, empty }: ChangeTableProps): ReactNode {
  if (changes.length === 0) {
    return (
      <Empty icon={GitPullRequestArrow} title={empty}>
        A change starts on a cluster’s page, with New change or by selecting hosts.
      </Empty>
    );
  }
  const columns = columnsFor(oneCluster);
  return <Table label="Changes" rows={changes} keyOf={({ id }) => id} columns={columns} />;
}
