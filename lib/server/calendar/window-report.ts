import type { User } from '@/lib/contract/accounts';
import type { WindowReport } from '@/lib/contract/calendar';
import { changeLabel } from '@/lib/contract/changes';
import { alteredHosts, overlap } from '@/lib/core/carry';
import { listed, type Plan } from '@/lib/core/model';
import { windowFit, zonedTime } from '@/lib/core/plan';
import { CLOSED } from '../changes/store';
import { db } from '../db/client';
import { clusterFilter } from '../permissions';
import { newestRevisions, windowDuring } from './bookings';
import { freezesDuring } from './freezes';

const MOST_ON_THE_CLUSTER = 200;
const MOST_ELSEWHERE = 10;
const NOT_WAITING = ['draft' as const, ...CLOSED];

interface Subject {
  id: string;
  clusterId: string;
}

/** By the newest revision of each other waiting change. Postgres's `&&` would compare every pair of hosts. */
async function hostsShared(subject: Subject, hosts: string[]): Promise<Map<string, string[]>> {
  const rows = await db().$queryRaw<{ id: string; shared: string[] }[]>`
    SELECT plan.id,
      ARRAY(SELECT unnest(plan.hosts) INTERSECT SELECT unnest(${hosts}::text[])) AS shared
    FROM "Change" change
    JOIN "PlanRevision" plan ON plan."changeId" = change.id AND plan.number = change.revision
    WHERE change."clusterId" = ${subject.clusterId} AND change.id <> ${subject.id}
      AND change.status::text <> ALL (${NOT_WAITING}::text[])`;
  return new Map(rows.map(({ id, shared }) => [id, shared]));
}

async function meetsOnCluster(subject: Subject, plan: Plan): Promise<WindowReport['meets']> {
  const hosts = alteredHosts(plan);
  const others = await hostsShared(subject, hosts);
  const sharing = [...others.keys()].filter((id) => others.get(id)!.length > 0);
  const candidates = plan.window ? [...others.keys()] : sharing;
  if (candidates.length === 0) return [];
  const { found } = await newestRevisions(
    {
      id: { in: candidates },
      OR: [{ id: { in: sharing } }, ...(plan.window ? [windowDuring(plan.window)] : [])],
    },
    MOST_ON_THE_CLUSTER,
  );
  return found.map(({ revisionId, change, window }) => {
    const shared = new Set(others.get(revisionId));
    return {
      change,
      window,
      sameCluster: true,
      overlaps: Boolean(window && plan.window && overlap(window, plan.window)),
      sharedHosts: hosts.filter((host) => shared.has(host)),
    };
  });
}

/** On another cluster the same name is another machine, but the same people may be needed. */
async function meetsElsewhere(
  reader: User,
  subject: Subject,
  { window }: Plan,
): Promise<WindowReport['meets']> {
  if (!window) return [];
  const clusterId = { ...clusterFilter(reader), not: subject.clusterId };
  const { found } = await newestRevisions(
    { ...windowDuring(window), change: { status: { notIn: NOT_WAITING }, clusterId } },
    MOST_ELSEWHERE,
  );
  return found.map(({ change, window: theirs }) => ({
    change,
    window: theirs,
    sameCluster: false,
    overlaps: true,
    sharedHosts: [],
  }));
}

/** With a `reader`, it also names what overlaps on the other clusters that they may see. */
export async function windowReport(
  subject: Subject,
  plan: Plan,
  reader?: User,
): Promise<WindowReport> {
  const { window = null } = plan;
  return {
    window,
    fit: windowFit(plan),
    past: window !== null && Date.parse(window.end) <= Date.now(),
    freezes: window ? await freezesDuring(subject.clusterId, window) : [],
    meets: [
      ...(await meetsOnCluster(subject, plan)),
      ...(reader ? await meetsElsewhere(reader, subject, plan) : []),
    ],
  };
}

/** A sentence for each freeze and each change that the report names, for paper. */
export function conflictSentences({ freezes, meets }: WindowReport): string[] {
  return [
    ...freezes.map(
      ({ start, end, timeZone, reason }) =>
        `Freeze from ${zonedTime(start, timeZone)} to ${zonedTime(end, timeZone)}: ${reason}`,
    ),
    ...meets.map(({ change, overlaps, sharedHosts }) => {
      const ways = [
        ...(overlaps ? ['overlaps this window'] : []),
        ...(sharedHosts.length > 0 ? [`also alters ${listed(sharedHosts)}`] : []),
      ];
      return `${changeLabel(change.number)} (${change.title}) ${ways.join(', and ')}.`;
    }),
  ];
}
