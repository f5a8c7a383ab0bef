import { booleanVar, stringVar } from '../../inventory';
import { listed, type Run } from '../../model';
import type { PlanRule, Report } from '../rule';
import { atStep, fileOf, grouped } from './trace-queries';

function runsAsRoot({ invocation, cluster }: Run): boolean {
  const { view, hosts } = cluster;
  const loginOf = (host: string): string | undefined =>
    stringVar(view, host, 'ansible_ssh_user') ??
    stringVar(view, host, 'ansible_user') ??
    invocation.user;
  return (
    invocation.become ||
    hosts.every((host) => booleanVar(view, host, 'ansible_become') || loginOf(host) === 'root')
  );
}

function limitFaults(run: Run): Report[] {
  const { step, unmatched, cluster } = run;
  if (unmatched.length === 0) return [];
  const reachesNone = !cluster.hosts.some(run.inLimit);
  const says = `limits ${fileOf(run)} to ${listed(unmatched)}, which the inventory does not hold at that point${reachesNone ? ', so it runs on no host' : ''}.`;
  const fix = 'Correct the name, or add the host to the inventory before this step.';
  return [atStep(step, says, { severity: reachesNone ? 'block' : 'acknowledge', fix })];
}

function inventoryFaults({ step, invocation, cluster }: Run): Report[] {
  const { inventories } = invocation;
  const remedy = { type: 'pass-inventory' } as const;
  if (inventories.length === 0) {
    const says =
      'has no -i. Unless the environment names an inventory, it runs on no host and ends green.';
    const fix = 'Pass -i with the hosts file.';
    return [atStep(step, says, { severity: 'acknowledge', fix, remedy })];
  }
  const { hostsFile } = cluster.inventory.source;
  const folder = inventories.find((path) => /(^|\/)(?!hosts$)[^./]*$/.test(path));
  if (folder === undefined || !hostsFile.endsWith('.ini')) return [];
  const says = `gives -i what looks like a folder, ${folder}. Kubespray’s ansible.cfg ignores .ini files in a folder, so the run would find no host.`;
  return [
    atStep(step, says, {
      severity: 'acknowledge',
      fix: `Name the file: -i …/${hostsFile}.`,
      remedy,
    }),
  ];
}

function becomeFaults(run: Run): Report[] {
  if (runsAsRoot(run)) return [];
  const says = 'has no -b, and the inventory neither sets ansible_become nor logs in as root.';
  const fix = 'Pass -b to every playbook.';
  return [
    atStep(run.step, says, { severity: 'acknowledge', fix, remedy: { type: 'pass-become' } }),
  ];
}

export const ansibleOptions: PlanRule = {
  id: 'ansible-options',
  title: 'Each run has an inventory, root and a limit that matches',
  severity: 'block',
  firesWhen:
    'A playbook has no `-i` or no `-b`, or its `--limit` names something that is not there.',
  why: 'With no usable inventory Ansible only warns, runs on no host and exits 0. Kubespray does not turn `become` on by itself.',
  fix: 'Pass `-i` with the hosts file and `-b`, and list a host in the inventory before limiting a run to it.',
  upstream: ['ansible.cfg'],
  checkPlan({ trace }) {
    if (trace.runs.length === 0) return 'not-applicable';
    const repeated = trace.runs.flatMap((run) => [...inventoryFaults(run), ...becomeFaults(run)]);
    const limits = trace.runs.flatMap(limitFaults);
    return [
      ...grouped(limits, ({ step }) => step!).map(([first]) => first),
      ...grouped(repeated, ({ fix }) => fix).map(([first]) => first),
    ];
  },
};
