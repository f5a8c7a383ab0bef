import { silentHosts } from '../../evidence';
import { agree, listed } from '../../model';
import type { PlanContext, Report } from '../rule';
import { changesNothing, hostsThat } from './needs';

/** Where the Nodes' state and what the plan takes for down are at odds, or rest on a guess. */
export function readinessReports({ live, down, trace, statedDown }: PlanContext): Report[] {
  const nodes = [...live.nodes.byHost];
  const leaving = hostsThat(trace, 'left', 'node');
  const report = (fault: string, hosts: string[], says: string, fix: string): Report[] =>
    hosts.length === 0
      ? []
      : [
          {
            severity: 'acknowledge',
            message: `${listed(hosts)} ${agree(hosts, 'is', 'are')} ${says}.`,
            fix,
            hosts,
            faults: hosts.map((host) => `${fault} ${host}`),
          },
        ];
  const silent = silentHosts(live).filter((host) => !statedDown.includes(host));
  const effect = changesNothing(trace) ? 'a plan would take' : 'this plan takes';
  return [
    ...report(
      'silent',
      silent,
      `NotReady with a kubelet that has stopped reporting, which ${effect} for a machine that is down`,
      'Try SSH. If the machine is up, repair the kubelet and collect again. If it is down, list it under `unreachable`.',
    ),
    ...report(
      'not-ready',
      nodes
        .filter(([host, { state }]) => state !== 'ready' && !down.has(host))
        .map(([host]) => host),
      `NotReady, and ${effect} the machine to be up`,
      'Repair it first. If the machine is down, list it under `unreachable`: one unreachable host aborts a playbook.',
    ),
    ...report(
      'seen-ready',
      statedDown.filter(
        (host) => leaving.has(host) && live.nodes.byHost.get(host)?.state === 'ready',
      ),
      'listed as unreachable, but was seen Ready',
      'Check that the right host is named, or give newer evidence.',
    ),
  ];
}
