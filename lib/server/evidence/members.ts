import * as z from 'zod';
import type { Page, PageQuery } from '@/lib/contract/common';
import {
  memberEventKindSchema,
  type MemberEvent,
  type MemberEventKind,
} from '@/lib/contract/evidence';
import type { ClusterReport, EtcdMemberReport, EtcdReport } from '@/lib/core/model';
import { loadCluster } from '../clusters/inventories';
import { db, type Transaction } from '../db/client';
import { belowNumber, toPage } from '../paging';

const etcdSchema = z.enum(['main', 'events']);

interface Happening {
  kind: MemberEventKind;
  at: string;
}

function conditionOf(member: EtcdMemberReport, listedAt: string): Happening | undefined {
  const { started, learner, health, healthAt } = member;
  if (started === false && health !== 'healthy') return { kind: 'unstarted', at: listedAt };
  if (learner) return { kind: 'learner', at: listedAt };
  return health === 'unknown' ? undefined : { kind: health, at: healthAt ?? listedAt };
}

async function recordEtcd(
  tx: Transaction,
  where: { clusterId: string; etcd: z.infer<typeof etcdSchema> },
  { members, listedAt }: EtcdReport,
): Promise<void> {
  // Members of which none is a host may be another cluster's.
  if (listedAt === null || members.every(({ host }) => host === null)) return;
  const present = await tx.observedMember.findMany({ where: { ...where, goneAt: null } });

  for (const { id, memberId } of present) {
    if (members.some((member) => member.id === memberId)) continue;
    await tx.observedMember.update({
      where: { id },
      data: { goneAt: listedAt, events: { create: { kind: 'gone', at: listedAt } } },
    });
  }

  for (const member of members) {
    const key = { ...where, memberId: member.id! };
    const before = present.find(({ memberId }) => memberId === member.id);
    const condition = conditionOf(member, listedAt);
    const events: Happening[] = [];
    if (!before) events.push({ kind: present.length > 0 ? 'joined' : 'listed', at: listedAt });
    if (condition && condition.kind !== before?.condition) events.push(condition);
    const seen = {
      name: member.name ?? '',
      peerUrl: member.peerUrl,
      // A member keeps its host in the history after the inventory has dropped it.
      host: member.host ?? before?.host,
      condition: condition?.kind,
      lastSeenAt: listedAt,
      goneAt: null,
      events: { create: events },
    };
    await tx.observedMember.upsert({
      where: { clusterId_etcd_memberId: key },
      create: { ...key, ...seen, firstSeenAt: listedAt },
      update: seen,
    });
  }
}

/** Brings the stored membership up to the report, and notes each difference as an event. */
export async function recordMembers(
  tx: Transaction,
  clusterId: string,
  { etcd, live }: ClusterReport,
): Promise<void> {
  await recordEtcd(tx, { clusterId, etcd: 'main' }, etcd);
  if (live.eventsEtcd) await recordEtcd(tx, { clusterId, etcd: 'events' }, live.eventsEtcd);
  for (const { host, id, name, peerUrl, listedAt } of etcd.members) {
    if (host === null || listedAt === null) continue;
    await tx.etcdMember.updateMany({
      where: { clusterId, host, leftAt: null },
      data: { memberId: id, name, peerUrl },
    });
  }
}

export async function listMemberEvents(
  clusterId: string,
  query: PageQuery,
): Promise<Page<MemberEvent>> {
  await loadCluster(clusterId);
  const rows = await db().memberEvent.findMany({
    where: { member: { clusterId }, id: belowNumber(query) },
    orderBy: { id: 'desc' },
    take: query.limit + 1,
    include: { member: true },
  });
  return toPage(
    rows,
    query,
    (row) => row.id,
    ({ kind, at, member: { etcd, memberId, name, peerUrl, host } }) => ({
      kind: memberEventKindSchema.parse(kind),
      at: at.toISOString(),
      etcd: etcdSchema.parse(etcd),
      memberId,
      name,
      peerUrl,
      host,
    }),
  );
}
