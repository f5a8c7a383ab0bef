import { editAdvice, joinEndpoints, ownAddresses } from '../../evidence';
import { isNode, nodeNameOf } from '../../inventory';
import { listed, type Drift } from '../../model';
import { grouped } from '../plan/trace-queries';
import type { PlanContext, PlanRule, Report } from '../rule';
import { hostsThat, installingRuns } from './needs';
import { readinessReports } from './readiness';

const MOST_TOLD_SINGLY = 3;
const NODE_DRIFT: readonly Drift['type'][] = [
  'forgotten-node',
  'unjoined-node',
  'node-name',
  'node-address',
  'join-endpoint',
  'certificate-name',
];

const OF_NO_HOST: readonly Drift['type'][] = [
  'join-endpoint',
  'certificate-name',
  'forgotten-node',
];

function openDrift({ drift, trace, live, repairs }: PlanContext): Drift[] {
  if (drift.length === 0) return [];
  const final = trace.end.cluster;
  const runs = installingRuns(trace);
  const finalNames = new Set(final.hosts.map((host) => nodeNameOf(final.view, host)));
  const adrift = new Set(drift.map(({ subject }) => subject));
  // A full run for some other host's sake would join a missing one unasked.
  const isForOthers = trace.events.some(
    (event) => (event.type === 'joined' || event.type === 'left') && !adrift.has(event.host),
  );
  // A control plane that joins copies the ConfigMap's etcd list into its manifest.
  const noneKeepsTheList = trace.events.every(
    (event) =>
      event.type !== 'joined' ||
      event.role !== 'control-plane' ||
      repairs.rewritesManifest(event.host),
  );
  const isRepaired = ({ type, subject, etcd }: Drift): boolean => {
    switch (type) {
      case 'join-endpoint':
        return repairs.documents.has(subject) && (etcd ? noneKeepsTheList : runs.length === 0);
      case 'certificate-name':
        return !final.settings.externalCa && runs.some(({ playbook }) => playbook === 'cluster');
      case 'forgotten-node':
        return repairs.deletedNodes.has(subject) || (runs.length === 0 && finalNames.has(subject));
      case 'node-name':
        return (
          isNode(final, subject) &&
          final.machine(subject).nodeName === live.nodes.byHost.get(subject)?.name
        );
      case 'unjoined-node':
        return !isForOthers && runs.some((run) => run.inLimit(subject));
      default:
        return false;
    }
  };
  return drift.filter((one) => NODE_DRIFT.includes(one.type) && !isRepaired(one));
}

/** The planner repoints the ConfigMaps only from the first control plane; they may name another. */
function strandedJoins({ cluster, live, trace, repairs }: PlanContext): Report[] {
  const final = trace.end.cluster;
  const kept = final.roles['control-plane'].flatMap((host) => ownAddresses(final, host));
  const leaving = [...hostsThat(trace, 'left', 'node')];
  return joinEndpoints(live).flatMap(({ name, address }): Report[] => {
    const host = leaving.find((one) => ownAddresses(cluster, one).includes(address));
    if (host === undefined || kept.includes(address) || repairs.documents.has(name)) return [];
    const message = `The ${name} ConfigMap sends joining hosts to ${host} (${address}), which leaves, and no step changes that.`;
    return [{ severity: 'acknowledge', message, fix: editAdvice(name), hosts: [host] }];
  });
}

function driftReports(drift: readonly Drift[]): Report[] {
  return grouped(drift, ({ type }) => type).flatMap((group) => {
    const told = group.length <= MOST_TOLD_SINGLY ? group : group.slice(0, 1);
    const rest = group.slice(told.length).map(({ subject }) => subject);
    const likewise = rest.length > 0 ? ` The same goes for ${listed(rest)}.` : '';
    return told.map(({ type, subject, message, fix }): Report => {
      const hosts = OF_NO_HOST.includes(type) ? undefined : [subject, ...rest];
      const faults = [subject, ...rest].map((one) => `${type} ${one}`);
      return { severity: 'acknowledge', message: message + likewise, fix, hosts, faults };
    });
  });
}

export const nodeDrift: PlanRule = {
  id: 'node-drift',
  title: 'The live Nodes are the inventory’s, and Ready',
  severity: 'acknowledge',
  firesWhen:
    'A Node is missing, unknown to the inventory, under another name or address, or NotReady; or `cluster-info` or `kubeadm-config` names a host that has gone or is leaving; or the API server’s certificate lacks the balancer’s name.',
  why: 'Playbooks act on the inventory’s hosts. A host that never joined is joined by the next full run, a forgotten Node is never updated, and a dead one aborts the run.',
  fix: 'Make the inventory and the cluster agree before changing either.',
  checkPlan(context) {
    const reports = [
      ...driftReports(openDrift(context)),
      ...strandedJoins(context),
      ...readinessReports(context),
    ];
    return reports.length === 0 && !context.live.nodes.complete ? 'not-applicable' : reports;
  },
};
