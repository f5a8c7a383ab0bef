'use client';

import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { Comparison } from '@/lib/contract/clusters';
import { ROLE_LABEL, type Role } from '@/lib/core/model';
import { Card } from '../ui/layout';
import { usePager } from '../ui/pager';
import { Table } from '../ui/table';
import { Mono } from '../ui/text';

interface Difference {
  kind: string;
  subject: string;
  detail?: string;
}

const roleWords = (roles: Role[]): string =>
  roles.map((role) => ROLE_LABEL[role]).join(', ') || 'no role';
const shown = (value: unknown): string => (value === undefined ? 'not set' : JSON.stringify(value));

function differences({
  added,
  removed,
  roles,
  groups,
  order,
  variables,
  files,
}: Comparison): Difference[] {
  const fileRows = (kind: string, paths: string[]): Difference[] =>
    paths.map((subject) => ({ kind, subject }));
  return [
    ...order.map(({ group, before, after }) => ({
      kind: 'Order',
      subject: group,
      detail: `${before.join(', ')} → ${after.join(', ')}`,
    })),
    ...removed.map((host) => ({
      kind: 'Host removed',
      subject: host.host,
      detail: roleWords(host.roles),
    })),
    ...added.map((host) => ({
      kind: 'Host added',
      subject: host.host,
      detail: roleWords(host.roles),
    })),
    ...roles.map(({ host, before, after }) => ({
      kind: 'Roles',
      subject: host,
      detail: `${roleWords(before)} → ${roleWords(after)}`,
    })),
    ...groups.map(({ host, joined, left }) => ({
      kind: 'Groups',
      subject: host,
      detail: [
        ...joined.map((group) => `joins ${group}`),
        ...left.map((group) => `leaves ${group}`),
      ].join(', '),
    })),
    ...variables.map(({ scope, owner, name, before, after, at }) => ({
      kind: 'Variable',
      subject: name,
      detail: `${shown(before)} → ${shown(after)} for ${scope} ${owner} (${[at.file, at.line].filter(Boolean).join(':')})`,
    })),
    ...fileRows('File removed', files.removed),
    ...fileRows('File added', files.added),
    ...fileRows('File changed', files.changed),
  ];
}

export function ComparisonCard({
  comparison,
  title,
}: {
  comparison: Comparison;
  title: string;
}): ReactNode {
  const rows = differences(comparison);
  const { shown: page, pager } = usePager(rows, 50);
  return (
    <Card title={title} aside={count(rows.length, 'difference')} flush>
      {comparison.identical ? (
        <p className="px-4 py-3">No file differs.</p>
      ) : (
        <Table
          label={title}
          rows={page}
          keyOf={(_, index) => index}
          columns={[
            { title: 'What', className: 'w-32 whitespace-nowrap', cell: ({ kind }) => kind },
            { title: 'Name', className: 'min-w-28', cell: ({ subject }) => <Mono>{subject}</Mono> },
            { title: 'Detail', className: 'wrap-anywhere', cell: ({ detail }) => detail },
          ]}
        />
      )}
      {pager}
    </Card>
  );
}
