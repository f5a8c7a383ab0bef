import type { ReactNode } from 'react';
import type { EvidenceEntry, MemberEvent, MemberEventKind } from '@/lib/contract/evidence';
import { Disclosure } from '../ui/layout';
import { ProblemList } from '../ui/notice';
import { Table } from '../ui/table';
import { Mono } from '../ui/text';
import { Time } from '../ui/time';
import { count } from '@/lib/client/format';
import { readText } from './read-summary';

const HAPPENED: Record<MemberEventKind, string> = {
  listed: 'First listed',
  joined: 'Joined',
  unstarted: 'Not started',
  learner: 'A learner',
  healthy: 'Healthy',
  unhealthy: 'Unhealthy',
  gone: 'Left',
};

export function MemberEventTable({ events }: { events: MemberEvent[] }): ReactNode {
  if (events.length === 0) {
    return <p className="text-muted p-4">The history starts with the first member list.</p>;
  }
  return (
    <Table
      label="etcd history"
      rows={events}
      keyOf={(_, index) => index}
      columns={[
        { title: 'Seen', cell: ({ at }) => <Time at={at} /> },
        { title: 'What', cell: ({ kind }) => HAPPENED[kind] },
        {
          title: 'Member',
          cell: ({ host, peerUrl, etcd }) => (
            <>
              <Mono>{host ?? peerUrl}</Mono>
              {etcd === 'events' && ' (events)'}
            </>
          ),
        },
        { title: 'Name', minor: true, cell: ({ name }) => <Mono>{name}</Mono> },
        { title: 'ID', cell: ({ memberId }) => <Mono>{memberId}</Mono> },
      ]}
    />
  );
}

export function EvidenceLog({ entries }: { entries: EvidenceEntry[] }): ReactNode {
  if (entries.length === 0) return <p className="text-muted p-4">Nothing has been added yet.</p>;
  return (
    <ul aria-label="Evidence added" className="divide-y">
      {entries.map(({ id, source, addedBy, addedAt, read, warnings }) => (
        <li key={id} className="flex flex-col gap-1 px-4 py-2.5">
          <p className="flex flex-wrap justify-between gap-x-3">
            <span className="font-medium">{source ? <Mono>{source}</Mono> : 'Pasted'}</span>
            <span className="text-muted">
              {addedBy.name}, <Time at={addedAt} />
            </span>
          </p>
          <p className="text-muted text-[13px]">{readText(read)}</p>
          {warnings.length > 0 && (
            <Disclosure summary={count(warnings.length, 'warning')}>
              <ProblemList problems={warnings} />
            </Disclosure>
          )}
        </li>
      ))}
    </ul>
  );
}
