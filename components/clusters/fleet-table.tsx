// A client component, so that a page carries its rows once as data and not again as elements.
'use client';

import Link from 'next/link';
import { useState, type ReactNode } from 'react';
import { count } from '@/lib/client/format';
import { changeLabel } from '@/lib/contract/changes';
import type { ClusterSummary } from '@/lib/contract/clusters';
import { EXPIRY_WARNING_DAYS } from '@/lib/core/model';
import { Age } from '../evidence/age';
import { EtcdBadge } from '../evidence/badges';
import { NOT_SEEN } from '../evidence/etcd-card';
import { Badge } from '../ui/status';
import { Time } from '../ui/time';

const failures = (number: number): string => count(number, 'failure');

function Tolerated({ status, tolerated }: ClusterSummary): ReactNode {
  if (status.state === 'lost') return <span className="text-bad font-medium">Down</span>;
  if (status.tolerated === null) {
    // Once something has been seen, the inventory's best case would pass for an observation.
    if (status.seenAt !== null) return <span className="text-muted">Not known</span>;
    const ceiling = tolerated === 0 ? failures(0) : `${failures(tolerated)} at best`;
    return <span className="text-muted">{ceiling}</span>;
  }
  if (status.tolerated < tolerated) {
    return <span className="text-bad font-medium">{failures(status.tolerated)}</span>;
  }
  if (!status.healthSeen?.stale) return failures(status.tolerated);
  return <span className="text-muted">Was {failures(status.tolerated)}</span>;
}

function DriftCount({ id, status: { drift, driftSeen } }: ClusterSummary): ReactNode {
  if (drift === null) return NOT_SEEN;
  if (drift === 0)
    return driftSeen?.stale ? <span className="text-muted">Was none</span> : 'None seen';
  return (
    <Link href={`/clusters/${id}#drift`} prefetch={false}>
      <Badge word={count(drift, 'difference')} tone="warn" />
    </Link>
  );
}

function Certificates({ id, status: { certificatesExpireAt: at } }: ClusterSummary): ReactNode {
  const [now] = useState(Date.now);
  if (at === null) return NOT_SEEN;
  const days = Math.floor((Date.parse(at) - now) / 86_400_000);
  if (days >= EXPIRY_WARNING_DAYS) return `Until ${at.slice(0, 10)}`;
  return (
    <Link href={`/clusters/${id}`} prefetch={false} title={`Until ${at.slice(0, 10)}`}>
      <Badge
        word={days < 0 ? 'Expired' : `${count(days, 'day')} left`}
        tone={days < 0 ? 'bad' : 'warn'}
      />
    </Link>
  );
}

function EvidenceAge({ id, status }: ClusterSummary): ReactNode {
  const { healthSeen, driftSeen, seenAt, stale } = status;
  if (healthSeen && driftSeen && healthSeen.stale !== driftSeen.stale) {
    return Object.entries({ etcd: healthSeen, Drift: driftSeen }).map(([fact, seen]) => (
      <span key={fact} className="flex flex-wrap items-center gap-x-1">
        <span className="text-muted">{fact}</span>
        <Age {...seen} />
      </span>
    ));
  }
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
  ['Certificates', Certificates],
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
              <EtcdBadge
                state={cluster.status.state}
                stale={cluster.status.healthSeen?.stale ?? false}
              />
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
