import Link from 'next/link';
import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { Report } from '@/lib/contract/clusters';
import { ROLE_LABEL, type LiveReport, type MachineRow } from '@/lib/core/model';
import { Card } from '../ui/layout';
import { Badge } from '../ui/status';
import { Table } from '../ui/table';
import { Mono } from '../ui/text';
import { Age } from './age';
import { MemberBadge, NodeBadge } from './badges';
import { NOT_SEEN } from './etcd-card';

const SHOWN = 12;
const NONE = <span className="text-muted">–</span>;
const LINE = 'flex flex-wrap items-center gap-x-2 text-xs';
const DETAIL = 'text-muted block text-xs';

export function isStale({ evidence }: LiveReport, kind: string): boolean {
  return evidence.some((use) => use.kind === kind && use.stale);
}

/** Tells of a row whether it is down, cordoned, missing, or named by a drift. */
export function attentionTest({ drift }: LiveReport): (row: MachineRow) => boolean {
  const drifting = new Set(drift.map(({ subject }) => subject));
  return ({ host, node, member }) =>
    host === null ||
    drifting.has(host) ||
    (typeof node === 'object' && (node.state !== 'ready' || node.cordoned)) ||
    (typeof member === 'object' && member.health === 'unhealthy');
}

function InventoryCell({ host, roles, address }: MachineRow): ReactNode {
  const about = [...roles.map((role) => ROLE_LABEL[role]), address];
  return (
    <>
      <span className="font-medium">
        {host ? <Mono>{host}</Mono> : <Badge word="Not listed" tone="warn" />}
      </span>
      <span className={DETAIL}>{about.filter(Boolean).join(' · ')}</span>
    </>
  );
}

function NodeCell({ row: { host, node }, stale }: { row: MachineRow; stale: boolean }): ReactNode {
  if (node === 'not-expected') return NONE;
  if (node === 'unseen') return NOT_SEEN;
  if (node === 'missing') return <NodeBadge state="missing" stale={stale} />;
  return (
    <>
      <span className={LINE}>
        <NodeBadge state={node.state} stale={stale} />
        {node.cordoned && <Badge word="Cordoned" tone="warn" />}
        <Age at={node.at} />
      </span>
      <span className={DETAIL}>
        {node.name !== host && (
          <>
            <Mono>{node.name}</Mono> ·{' '}
          </>
        )}
        {node.version}
      </span>
    </>
  );
}

function MemberCell({ row: { member }, stale }: { row: MachineRow; stale: boolean }): ReactNode {
  if (member === 'not-expected') return NONE;
  if (member === 'unseen') return NOT_SEEN;
  if (member === 'missing') return <Badge word="No member" tone="warn" />;
  const at = member.healthAt ?? member.listedAt;
  const about = [
    member.nameGuessed ? `${member.name} (guessed)` : member.name,
    member.leader && 'leader',
    member.learner && 'learner',
  ];
  return (
    <>
      <span className={LINE}>
        <MemberBadge member={member} stale={stale} />
        {at && <Age at={at} />}
      </span>
      <span className={DETAIL}>{about.filter(Boolean).join(' · ')}</span>
    </>
  );
}

function versionsText({ inventory, apiServer, kubelets }: LiveReport['versions']): string {
  const running = kubelets.map(({ version, nodes }) => `${version} on ${count(nodes, 'Node')}`);
  return [
    `inventory ${inventory ?? 'unknown'}`,
    `API server ${apiServer ?? 'not seen'}`,
    `kubelet ${running.join(', ') || 'not seen'}`,
  ].join(' · ');
}

/** Control planes, etcd members and whatever needs attention come first. The Hosts tab has the rest. */
export function MachinesCard({
  clusterId,
  report,
}: {
  clusterId: string;
  report: Report;
}): ReactNode {
  const { live, etcd } = report;
  const needsAttention = attentionTest(live);
  const rank = (row: MachineRow): number =>
    row.roles.some((role) => role !== 'worker') ? 0 : needsAttention(row) ? 1 : 2;
  const rows = [0, 1, 2].flatMap((wanted) => live.machines.filter((row) => rank(row) === wanted));
  const hidden = rows.slice(SHOWN);
  const troubled = hidden.filter(needsAttention).length;
  const nodesAreStale = isStale(live, 'nodes');
  return (
    <Card title="Inventory, Nodes and etcd" aside={count(rows.length, 'machine')} flush>
      <Table
        label="Machines"
        rows={rows.slice(0, SHOWN)}
        keyOf={(_, index) => index}
        columns={[
          { title: 'Inventory', cell: (row) => <InventoryCell {...row} /> },
          { title: 'Node', cell: (row) => <NodeCell row={row} stale={nodesAreStale} /> },
          { title: 'etcd member', cell: (row) => <MemberCell row={row} stale={etcd.stale} /> },
        ]}
      />
      <div className="text-muted flex flex-wrap justify-between gap-x-4 gap-y-1 border-t px-4 py-2 text-[13px]">
        <p>Kubernetes: {versionsText(live.versions)}</p>
        {hidden.length > 0 && (
          <Link
            href={`/clusters/${clusterId}/hosts${troubled > 0 ? '?state=attention' : ''}`}
            className="link"
          >
            {troubled > 0
              ? `${troubled.toLocaleString('en')} more need attention`
              : `${hidden.length.toLocaleString('en')} more`}
          </Link>
        )}
      </div>
    </Card>
  );
}
