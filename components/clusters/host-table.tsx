'use client';

import { SearchX } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { count } from '@/lib/client/format';
import { listed, type Topology } from '@/lib/core/model';
import { Age } from '../evidence/age';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/field';
import { Card, Empty } from '../ui/layout';
import { PageTurner } from '../ui/pager';
import { Table, type Column } from '../ui/table';
import { SelectionActions } from './host-actions';
import { hostColumns } from './host-columns';
import { HostFilters } from './host-filters';
import type { HostLine } from './host-rows';
import { hostSearch } from './host-search';
import { matchingHosts } from './host-view';
import { useHostView } from './use-host-view';

const PAGE_SIZE = 50;

interface HostTableProps {
  clusterId: string;
  hosts: HostLine[];
  topology: Topology;
  /** Undefined until Nodes have been seen. */
  nodes: { at: string; stale: boolean } | undefined;
  /** The reader may start a change from a selection. */
  selectable: boolean;
}

export function HostTable({
  clusterId,
  hosts,
  topology,
  nodes,
  selectable,
}: HostTableProps): ReactNode {
  const [view, change] = useHostView();
  const { q, role, group, state, sort, order } = view;
  const search = useMemo(() => hostSearch(hosts, q), [hosts, q]);
  const rows = useMemo(
    () => matchingHosts(hosts, topology, search, { role, group, state, sort, order }),
    [hosts, topology, search, role, group, state, sort, order],
  );
  const pages = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
  const page = Math.min(view.page, pages);
  const first = (page - 1) * PAGE_SIZE;
  const shown = rows.slice(first, first + PAGE_SIZE);

  const chosen = new Set(view.selected);
  const selected = hosts.map(({ name }) => name).filter((name) => chosen.has(name));
  const matching = rows.filter(({ name }) => chosen.has(name)).length;
  function select(some: HostLine[], on: boolean): void {
    const names = new Set(some.map(({ name }) => name));
    change({ selected: [...selected.filter((name) => !names.has(name)), ...(on ? names : [])] });
  }
  const checkbox = (label: string, some: HostLine[]): ReactNode => (
    <Checkbox
      label={<span className="sr-only">{label}</span>}
      checked={some.every(({ name }) => chosen.has(name))}
      onChecked={(on) => select(some, on)}
    />
  );
  const selection: Column<HostLine> = {
    title: 'Select',
    className: 'w-8 py-0! leading-none',
    header: checkbox('Select this page', shown),
    cell: (host) => checkbox(`Select ${host.name}`, [host]),
  };
  const columns = hostColumns({ clusterId, view, change, nodes });

  return (
    <Card flush>
      <div className="flex flex-wrap items-center gap-2 border-b px-4 py-3">
        <HostFilters hosts={hosts} view={view} change={change} />
        <span role="status" className="text-muted mr-auto">
          {count(rows.length, 'host')}
        </span>
        {nodes && (
          <span className="text-muted text-[13px]">
            Nodes seen <Age {...nodes} />
          </span>
        )}
      </div>
      {search.missing.length > 0 && (
        <p role="status" className="text-warn border-b px-4 py-2 wrap-anywhere">
          Not in this inventory: {listed(search.missing)}
        </p>
      )}
      {rows.length === 0 ? (
        <Empty icon={SearchX} title="No host matches">
          {state && !nodes
            ? 'Nodes have not been seen yet. Add evidence to filter by state.'
            : 'Try a shorter search, or fewer filters.'}
        </Empty>
      ) : (
        <Table
          label="Hosts"
          rows={shown}
          keyOf={({ name }) => name}
          columns={selectable ? [selection, ...columns] : columns}
        />
      )}
      <PageTurner
        page={page - 1}
        size={PAGE_SIZE}
        total={rows.length}
        onTurn={(next) => change({ page: next + 1 })}
      />
      {selectable && selected.length > 0 && (
        <div
          role="group"
          aria-label="Selection"
          className="bg-accent-soft sticky bottom-0 flex flex-wrap items-center gap-2 rounded-b-lg border-t px-4 py-2"
        >
          <span className="font-medium">
            {selected.length.toLocaleString('en')} selected
            {matching < selected.length &&
              `, ${selected.length - matching} of them hidden by the filters`}
          </span>
          {matching < rows.length && (
            <Button variant="quiet" onClick={() => select(rows, true)}>
              Select all {rows.length.toLocaleString('en')}
            </Button>
          )}
          <Button variant="quiet" className="mr-auto" onClick={() => change({ selected: [] })}>
            Clear
          </Button>
          <SelectionActions clusterId={clusterId} hosts={selected} />
        </div>
      )}
    </Card>
  );
}
