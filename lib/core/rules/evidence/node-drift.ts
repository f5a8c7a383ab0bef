import { isNode } from '../../cluster';
import { silentHosts } from '../../evidence/live/starting-facts';
import type { Drift } from '../../model/live';
import { agree, listed } from '../../text/words';
import { grouped } from '../plan/trace-queries';
import type { PlanContext, PlanRule, Report } from '../rule';
import { changesNothing, hostsThat, installingRuns } from './needs';

const MOST_TOLD_SINGLY = 3;
const NODE_DRIFT: readonly Drift['type'][] = [
  'forgotten-node',
  'unjoined-node',
  'node-name',
  'node-address',
  'join-endpoint',
];

function openDrift({ drift, trace, live, mends }: PlanContext): Drift[] {
  const final = trace.end.cluster;
  const runs = installingRuns(trace);
  const finalNames = new Set(final.hosts.map((host) => final.machine(host).nodeName));
  const isMended = ({ type, subject }: Drift): boolean => {
    if (type === 'join-endpoint') return mends.documents.has(subject) && runs.length === 0;
    if (type === 'forgotten-node') return runs.length === 0 && finalNames.has(subject);
    if (type === 'node-name')
      return (
        isNode(final, subject) &&
        final.machine(subject).nodeName === live.nodes.byHost.get(subject)?.name
      );
    return (
      type === 'unjoined-node' &&
      runs.some((run) => run.playbook === 'scale' && run.inLimit(subject))
    );
  };
  return drift.filter((one) => NODE_DRIFT.includes(one.type) && !isMended(one));
}

function driftReports(drift: readonly Drift[]): Report[] {
  return grouped(drift, ({ type }) => type).flatMap((group) => {
    const told = group.length <= MOST_TOLD_SINGLY ? group : group.slice(0, 1);
    const rest = group.slice(told.length).map(({ subject }) => subject);
    const likewise = rest.length > 0 ? ` The same goes for ${listed(rest)}.` : '';
    return told.map(({ type, subject, message, fix }): Report => {
      const hosts =
        type === 'join-endpoint' || type === 'forgotten-node' ? undefined : [subject, ...rest];
      return { severity: 'acknowledge', message: message + likewise, fix, hosts };
    });
  });
}

function readinessReports({ live, down, trace, statedDown }: PlanContext): Report[] {
  const nodes = [...live.nodes.byHost];
  const leaving = hostsThat(trace, 'left', 'node');
  const report = (hosts: string[], says: string, fix: string): Report[] =>
    hosts.length === 0
      ? []
      : [
          {
            severity: 'acknowledge',
            message: `${listed(hosts)} ${agree(hosts, 'is', 'are')} ${says}.`,
            fix,
            hosts,
          },
        ];
  const silent = silentHosts(live).filter((host) => !statedDown.includes(host));
  const effect = changesNothing(trace) ? 'a plan would take' : 'this plan takes';
  return [
    ...report(
      silent,
      `NotReady with a kubelet that has stopped reporting, which ${effect} for a machine that is down`,
      'Try SSH. If the machine is up, repair the kubelet and collect again. If it is down, list it under `unreachable`.',
    ),
    ...report(
      nodes
        .filter(([host, { state }]) => state !== 'ready' && !down.has(host))
        .map(([host]) => host),
      `NotReady, and ${effect} the machine to be up`,
      'Repair it first. If the machine is down, list it under `unreachable`: one unreachable host aborts a playbook.',
    ),
    ...report(
      statedDown.filter(
        (host) => leaving.has(host) && live.nodes.byHost.get(host)?.state === 'ready',
      ),
      'listed as unreachable, but was seen Ready',
      'Check that the right host is named, or give newer evidence.',
    ),
  ];
}

export const nodeDrift: PlanRule = {
  id: 'node-drift',
  title: 'The live Nodes are the inventory’s, and Ready',
  severity: 'acknowledge',
  firesWhen:
    'A Node is missing, unknown to the inventory, under another name or address, or NotReady; or `cluster-info` or `kubeadm-config` names a host that has gone.',
  why: 'Playbooks act on the inventory’s hosts. A host that never joined is joined by the next full run, a forgotten Node is never updated, and a dead one aborts the run.',
  fix: 'Make the inventory and the cluster agree before changing either.',
  checkPlan(context) {
    const reports = [...driftReports(openDrift(context)), ...readinessReports(context)];
    return reports.length === 0 && !context.live.nodes.complete ? 'not-applicable' : reports;
  },
};
