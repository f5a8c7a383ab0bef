'use client';

import { ArrowDown, ArrowUp, SearchX } from 'lucide-react';
import Link from 'next/link';
import { useMemo, useState, type ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { HostRow, Report } from '@/lib/contract/clusters';
import { ROLES, ROLE_LABEL, type Role } from '@/lib/core/model/roles';
import { NewChangeButton } from '../changes/new-change';
import { newOperation } from '../editor/new-operation';
import { ROLE_TITLE } from '../plan/topology';
import { Checkbox, SelectField, TextField } from '../ui/field';
import { Card, Empty } from '../ui/layout';
import { usePager } from '../ui/pager';
import { Table, type Column } from '../ui/table';
import { Mono } from '../ui/text';

const PAGE_SIZE = 50;
const natural = new Intl.Collator('en', { numeric: true });

interface View {
  search: string;
  role: Role | '';
  sort?: { by: 'name' | 'address'; order: 'ascending' | 'descending' };
}

/** With a role chosen and no sorting, the rows are in that group's own order. */
function select(
  hosts: HostRow[],
  topology: Report['topology'],
  { search, role, sort }: View,
): HostRow[] {
  const byName = new Map(hosts.map((host) => [host.name, host]));
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const rows = (role ? topology[role].flatMap((name) => byName.get(name) ?? []) : hosts).filter(
    (host) => {
      const text = [host.name, host.address, host.sshHost, ...host.groups].join(' ').toLowerCase();
      return words.every((word) => text.includes(word));
    },
  );
  if (!sort) return rows;
  rows.sort((a, b) => natural.compare(a[sort.by] ?? '', b[sort.by] ?? ''));
  return sort.order === 'ascending' ? rows : rows.reverse();
}

interface HostTableProps extends Pick<Report, 'hosts' | 'topology'> {
  clusterId: string;
  /** The reader may start a change from a selection. */
  selectable: boolean;
}

export function HostTable({ clusterId, hosts, topology, selectable }: HostTableProps): ReactNode {
  const [view, setView] = useState<View>({ search: '', role: '' });
  const [selected, setSelected] = useState<string[]>([]);
  const rows = useMemo(() => select(hosts, topology, view), [hosts, topology, view]);
  const { shown, pager } = usePager(rows, PAGE_SIZE);

  const toggle = (names: string[], on: boolean): void =>
    setSelected([...selected.filter((name) => !names.includes(name)), ...(on ? names : [])]);
  const checkbox = (label: string, names: string[]): ReactNode => (
    <Checkbox
      label={<span className="sr-only">{label}</span>}
      checked={names.every((name) => selected.includes(name))}
      onChecked={(on) => toggle(names, on)}
    />
  );

  function sortable(title: string, by: 'name' | 'address'): Omit<Column<HostRow>, 'cell'> {
    const order = view.sort?.by === by ? view.sort.order : undefined;
    const next: View['sort'] =
      order === 'descending' ? undefined : { by, order: order ? 'descending' : 'ascending' };
    const header = (
      <button
        type="button"
        className="hover:text-ink inline-flex min-h-6 items-center gap-1"
        onClick={() => setView({ ...view, sort: next })}
      >
        {title}
        {order &&
          (order === 'ascending' ? (
            <ArrowUp className="size-3" />
          ) : (
            <ArrowDown className="size-3" />
          ))}
      </button>
    );
    return { title, header, sort: order, className: 'whitespace-nowrap' };
  }

  const selection: Column<HostRow> = {
    title: 'Select',
    className: 'w-8 py-0! leading-none',
    header: checkbox(
      'Select this page',
      shown.map(({ name }) => name),
    ),
    cell: ({ name }) => checkbox(`Select ${name}`, [name]),
  };
  const columns: Column<HostRow>[] = [
    {
      ...sortable('Host', 'name'),
      cell: ({ name }) => (
        <Link
          prefetch={false}
          className="link"
          href={{ pathname: `/clusters/${clusterId}/variables`, query: { host: name } }}
        >
          <Mono>{name}</Mono>
        </Link>
      ),
    },
    {
      title: 'Roles',
      cell: ({ roles }) => roles.map((role) => ROLE_LABEL[role]).join(', ') || 'none',
    },
    {
      ...sortable('Node address', 'address'),
      cell: ({ address }) =>
        address ? <Mono>{address}</Mono> : <span className="text-muted">From its facts</span>,
    },
    { title: 'SSH address', minor: true, cell: ({ sshHost }) => <Mono>{sshHost}</Mono> },
    { title: 'Groups', minor: true, cell: ({ groups }) => <Mono>{groups.join(', ')}</Mono> },
  ];

  return (
    <Card flush>
      <div className="flex flex-wrap items-center gap-2 border-b px-4 py-3">
        <TextField
          label="Search hosts"
          hideLabel
          type="search"
          className="w-full sm:w-72"
          placeholder="Name, address or group"
          value={view.search}
          onValue={(search) => setView({ ...view, search })}
        />
        <SelectField
          label="Role"
          hideLabel
          value={view.role}
          onValue={(role) => setView({ ...view, role: role as Role })}
        >
          <option value="">All roles</option>
          {ROLES.map((role) => (
            <option key={role} value={role}>
              {ROLE_TITLE[role]}
            </option>
          ))}
        </SelectField>
        <span role="status" className="text-muted mr-auto">
          {count(rows.length, 'host')}
        </span>
        {selected.length > 0 &&
          (['remove', 'replace'] as const).map((type) => {
            const verb = type === 'remove' ? 'Remove' : 'Replace';
            const title = `${verb} ${selected.length <= 3 ? selected.join(', ') : count(selected.length, 'host')}`;
            return (
              <NewChangeButton
                key={type}
                clusterId={clusterId}
                label={`${verb} ${count(selected.length, 'host')}…`}
                draft={() => ({
                  title,
                  operations: selected.map((host) => newOperation(type, host)),
                })}
              />
            );
          })}
      </div>
      {rows.length === 0 ? (
        <Empty icon={SearchX} title="No host matches">
          Try a shorter search, or another role.
        </Empty>
      ) : (
        <Table
          label="Hosts"
          rows={shown}
          keyOf={({ name }) => name}
          columns={selectable ? [selection, ...columns] : columns}
        />
      )}
      {pager}
    </Card>
  );
}
