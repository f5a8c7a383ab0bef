import Link from 'next/link';
import type { ReactNode } from 'react';
import type { AuditEvent } from '@/lib/contract/accounts';
import { changeLabel } from '@/lib/contract/changes';
import { Table } from '../ui/table';
import { Mono } from '../ui/text';
import { Time } from '../ui/time';

function Subject({ cluster, change }: Pick<AuditEvent, 'cluster' | 'change'>): ReactNode {
  if (!cluster) return null;
  return (
    <Link
      href={change ? `/changes/${change.id}` : `/clusters/${cluster.id}`}
      prefetch={false}
      className="link"
    >
      {cluster.name} {change && changeLabel(change.number)}
    </Link>
  );
}

function describe(detail: AuditEvent['detail']): string {
  return Object.entries(detail)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${name}: ${value}`)
    .join(', ');
}

export function AuditTable({ events }: { events: AuditEvent[] }): ReactNode {
  const oneLine = 'md:whitespace-nowrap';
  return (
    <Table
      label="Audit events"
      rows={events}
      keyOf={({ id }) => id}
      columns={[
        { title: 'When', cell: ({ at }) => <Time at={at} /> },
        {
          title: 'Who',
          className: oneLine,
          cell: ({ actor }) => actor?.name ?? <span className="text-muted">Quorate</span>,
        },
        {
          title: 'What',
          className: 'whitespace-nowrap',
          cell: (event) => (
            <>
              <Mono>{event.action}</Mono>
              <span className="block whitespace-normal md:hidden">
                <Subject {...event} />
              </span>
            </>
          ),
        },
        {
          title: 'Where',
          minor: true,
          className: oneLine,
          cell: (event) => <Subject {...event} />,
        },
        {
          title: 'Detail',
          minor: true,
          className: 'text-muted text-xs wrap-anywhere',
          cell: ({ detail }) => describe(detail),
        },
      ]}
    />
  );
}
