import Link from 'next/link';
import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import { changeLabel } from '@/lib/contract/changes';
import type { ClusterSummary } from '@/lib/contract/clusters';
import { Age } from '../evidence/age';
import { EtcdBadge } from '../evidence/badges';
import { NOT_SEEN } from '../evidence/etcd-card';
import { Badge } from '../ui/status';
import { Time } from '../ui/time';

const failures = (number: number): string =>
  number === 0 ? 'No failure' : count(number, 'failure');

function Tolerated({ status, tolerated }: ClusterSummary): ReactNode {
  if (status.state === 'lost') return <span className="text-bad font-medium">Down</span>;
  if (status.tolerated === null) {
    // Once something has been seen, the inventory's best case would pass for an observation.
    if (status.seenAt !== null) return <span className="text-muted">Not known</span>;
    const ceiling = tolerated === 0 ? failures(0) : `${failures(tolerated)} at best`;
    return <span className="text-muted">{ceiling}</span>;
  }
  const isReduced = status.tolerated < tolerated;
  return (
    <span className={isReduced ? 'text-bad font-medium' : ''}>{failures(status.tolerated)}</span>
  );
}

function DriftCount({ id, status: { drift } }: ClusterSummary): ReactNode {
  if (drift === null) return NOT_SEEN;
  if (drift === 0) return 'None seen';
  return (
    <Link href={`/clusters/${id}#drift`} prefetch={false}>
      <Badge word={count(drift, 'difference')} tone="warn" />
    </Link>
  );
}

function EvidenceAge({ id, status: { seenAt, stale } }: ClusterSummary): ReactNode {
  if (seenAt) return <Age at={seenAt} stale={stale} />;
  return (
    <Link href={`/clusters/${id}/evidence`} prefetch={false} className="link">
      None yet
    </Link>
  );
}

function OpenChanges({ id, openChanges }: ClusterSummary): ReactNode {
  if (openChanges === 0) return <span className="text-muted">None</span>;
  return (
    <Link href={`/clusters/${id}/changes`} prefetch={false} className="link">
      {openChanges} open
    </Link>
  );
}

function NextWindow({ nextWindow }: ClusterSummary): ReactNode {
  if (!nextWindow) return <span className="text-muted">None</span>;
  const { change, start } = nextWindow;
  return (
    <>
      <Time at={start} showZone />
      <Link
        href={`/changes/${change.id}`}
        prefetch={false}
        title={change.title}
        className="link block w-fit text-xs leading-6"
      >
        {changeLabel(change.number)}
      </Link>
    </>
  );
}

const FACTS: [title: string, Cell: (cluster: ClusterSummary) => ReactNode][] = [
  ['Tolerates', Tolerated],
  ['Drift', DriftCount],
  ['Evidence', EvidenceAge],
  ['Changes', OpenChanges],
  ['Next window', NextWindow],
];

const CELL = 'md:px-2 md:py-2.5 md:first:pl-4 md:last:pr-4';

/** On a phone each row becomes a small card, so that no column has to go. */
export function FleetTable({ clusters }: { clusters: ClusterSummary[] }): ReactNode {
  return (
    <table aria-label="Clusters" className="w-full text-left">
      <thead className="text-muted text-xs max-md:sr-only">
        <tr>
          {['Cluster', 'etcd', ...FACTS.map(([title]) => title)].map((title) => (
            <th key={title} scope="col" className={`font-medium ${CELL}`}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {clusters.map((cluster) => (
          <tr
            key={cluster.id}
            className="grid-cols-3 gap-2 border-t max-md:grid max-md:p-4 max-md:first:border-t-0"
          >
            <td className={`col-span-2 ${CELL}`}>
              <Link
                href={`/clusters/${cluster.id}`}
                prefetch={false}
                className="link font-medium wrap-anywhere"
              >
                {cluster.name}
              </Link>
              <span className="text-muted block text-xs">
                {count(cluster.hostCount, 'host')} · {cluster.tag}
              </span>
            </td>
            <td className={CELL} title={cluster.status.headline}>
              <EtcdBadge {...cluster.status} />
            </td>
            {FACTS.map(([title, Cell]) => (
              <td key={title} className={CELL}>
                <span aria-hidden className="text-muted block text-xs md:hidden">
                  {title}
                </span>
                <Cell {...cluster} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
