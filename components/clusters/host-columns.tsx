import { ArrowDown, ArrowUp } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { ROLE_LABEL } from '@/lib/core/model';
import { NodeBadge } from '../evidence/badges';
import { Badge } from '../ui/status';
import type { Column } from '../ui/table';
import { Mono } from '../ui/text';
import type { HostLine } from './host-rows';
import type { HostView, SortKey } from './host-view';

interface ColumnOptions {
  clusterId: string;
  view: HostView;
  change(view: Partial<HostView>): void;
  /** Undefined until Nodes have been seen. */
  nodes: { stale: boolean } | undefined;
}

/** A click sorts up, the next down, and the third goes back to the inventory's order. */
function sortable(
  title: string,
  by: SortKey,
  { view, change }: ColumnOptions,
): Omit<Column<HostLine>, 'cell'> {
  const order = view.sort === by ? view.order || 'ascending' : undefined;
  const next: Partial<HostView> =
    order === 'ascending' ? { order: 'descending' } : { sort: order ? '' : by, order: '' };
  const Arrow = order === 'ascending' ? ArrowUp : ArrowDown;
  const header = (
    <button
      type="button"
      className="hover:text-ink inline-flex min-h-6 items-center gap-1"
      onClick={() => change(next)}
    >
      {title}
      {order && <Arrow className="size-3" />}
    </button>
  );
  return { title, header, sort: order, className: 'whitespace-nowrap' };
}

function NodeState({
  host: { node, cordoned },
  stale,
}: {
  host: HostLine;
  stale: boolean;
}): ReactNode {
  if (!node || node === 'unseen')
    return <span className="text-muted">{node ? 'Not seen' : '–'}</span>;
  return (
    <span className="flex gap-1">
      <NodeBadge state={node} stale={stale} />
      {cordoned && <Badge word="Cordoned" tone="warn" />}
    </span>
  );
}

export function hostColumns(options: ColumnOptions): Column<HostLine>[] {
  const { clusterId, nodes } = options;
  const live: Column<HostLine>[] = nodes
    ? [
        {
          ...sortable('Node', 'node', options),
          cell: (host) => <NodeState host={host} {...nodes} />,
        },
        { ...sortable('Kubelet', 'version', options), minor: true, cell: ({ version }) => version },
      ]
    : [];
  return [
    {
      ...sortable('Host', 'name', options),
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
    ...live,
    {
      ...sortable('Node address', 'address', options),
      cell: ({ address }) =>
        address ? <Mono>{address}</Mono> : <span className="text-muted">From its facts</span>,
    },
    { title: 'SSH address', minor: true, cell: ({ sshHost }) => <Mono>{sshHost}</Mono> },
    { title: 'Groups', minor: true, cell: ({ groups }) => <Mono>{groups.join(', ')}</Mono> },
  ];
}
