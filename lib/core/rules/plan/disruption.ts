import { Crowding, qualifiedName, WaveLimits } from '../../evidence';
import { listed, type Outage, type PodFact } from '../../model';
import type { PlanContext, PlanRule, Report } from '../rule';
import { atStep, grouped } from './trace-queries';

type Objection = Pick<Report, 'severity' | 'fix'> & { because: string };

const SPLIT = 'Take these hosts out one after another, and prove each back before the next.';

/** A pod that is evicted and starts elsewhere frees its budget again, so it only slows the drain. */
function workloadObjection(
  crowding: Crowding,
  { returning, undrained }: Outage,
): Objection | undefined {
  if (returning.length < 2) return undefined;
  const crowded = crowding.crowdedOut(returning);
  if (crowded.length > 0)
    return { severity: 'block', because: `${listed(crowded)} would find no room`, fix: SPLIT };
  if (crowding.brokenBudgets(returning).length === 0) return undefined;
  const waiting = new Set([...crowding.withoutRoom(returning).values()].flat());
  const staysDown = (pod: PodFact, host: string): boolean =>
    undrained.includes(host) || waiting.has(qualifiedName(pod));
  const [because] = crowding.brokenBudgets(returning, staysDown);
  return because === undefined ? undefined : { severity: 'block', because, fix: SPLIT };
}

function objectionTo(
  outage: Outage,
  limits: WaveLimits,
  crowding: Crowding,
): Objection | undefined {
  const stated = limits.objection(outage.hosts);
  if (stated) return { severity: 'block', because: stated, fix: `${SPLIT} Or widen waves.` };
  const [storage] = crowding.sharedStorage(outage.hosts);
  const shared = storage && `${listed(storage.hosts)} hold local volumes of ${storage.workload}`;
  return (
    workloadObjection(crowding, outage) ??
    (shared ? { severity: 'acknowledge', because: shared, fix: SPLIT } : undefined)
  );
}

function noApiServer({ trace }: PlanContext): Report[] {
  const isRecovery = trace.events.some(({ type }) => type === 'restored');
  const serving = trace.moments.map(({ apiServers }) => apiServers.length);
  // A cluster that has shrunk to one control plane cannot avoid restarting it.
  const hasOnlyOneLeft = (index: number): boolean =>
    serving.at(-1) === 1 && serving.slice(index - 1).every((count) => count <= 1);
  const moment = trace.moments.find(
    ({ quorum }, index) => serving[index] === 0 && quorum !== 'lost' && !hasOnlyOneLeft(index),
  );
  if (isRecovery || !moment?.step || trace.moments[0]!.apiServers.length < 2) return [];
  // `last-of-role` tells of a removal.
  if (trace.events.some(({ type }) => type === 'last-left')) return [];
  const says = `leaves no API server up (${moment.label}).`;
  return [
    atStep(moment.step, says, { severity: 'block', fix: 'Take one control plane at a time.' }),
  ];
}

export const disruption: PlanRule = {
  id: 'disruption',
  title: 'No more hosts are out at once than the cluster can spare',
  severity: 'block',
  firesWhen:
    'More hosts are out at once than `waves`, the disruption budgets or the remaining room allow, or every API server is. Local volumes of one workload on several of them need acknowledging.',
  why: 'Each host alone may be safe to take out, and two together not. Pods that are tied to a host which comes back just wait.',
  fix: SPLIT,
  checkPlan(context) {
    const { cluster, live, intent, down, trace } = context;
    if (trace.outages.length === 0 && trace.moments.length === 1) return 'not-applicable';
    const limits = new WaveLimits(cluster, live, intent.waves);
    const crowding = new Crowding(live, down, (host) => cluster.machine(host).nodeName);
    const reports = trace.outages.flatMap((outage) => {
      const hosts = outage.hosts.filter((host) => cluster.inventory.hosts.has(host));
      const returning = outage.returning.filter((host) => hosts.includes(host));
      const objection =
        hosts.length > 1 && objectionTo({ ...outage, hosts, returning }, limits, crowding);
      if (!objection) return [];
      const { because, ...rest } = objection;
      return atStep(outage.step, `has ${listed(hosts)} out of service together, and ${because}.`, {
        ...rest,
        hosts,
      });
    });
    return [
      ...grouped(reports, ({ severity }) => severity).map(([first]) => first),
      ...noApiServer(context),
    ];
  },
};
