import { booleanVar, stringVar, type Part } from '../../inventory';
import { listed, type Run } from '../../model';
import { whereSet } from '../inventory/nodes';
import type { PlanRule, Report } from '../rule';
import { runningNodesReached, runsPart } from './run-parts';
import { atStep, fileOf } from './trace-queries';

/** A variable that makes a run do more to running nodes than its command suggests. */
interface Disruption {
  variable: string;
  part: Part;
  /** Its tasks run only on control planes. */
  onControlPlanes?: boolean;
  applies(run: Run, host: string): boolean;
  /** Goes on from "which". */
  harm(hosts: string, run: Run, host: string): string;
  fix: string;
}

const isOn = ({ cluster }: Run, host: string, name: string): boolean =>
  booleanVar(cluster.view, host, name) === true;
const textOf = ({ cluster }: Run, host: string, name: string): string =>
  stringVar(cluster.view, host, name) ?? '';

const upgradesKubeadm = (run: Run, host: string): boolean =>
  run.playbook === 'upgrade' ||
  (run.playbook !== 'scale' && isOn(run, host, 'upgrade_cluster_setup'));

const DISRUPTIONS: readonly Disruption[] = [
  {
    variable: 'system_upgrade',
    part: 'systemUpgrade',
    applies: (run, host) => run.playbook === 'upgrade' && isOn(run, host, 'system_upgrade'),
    harm: (hosts, run, host) =>
      `upgrades every package on ${hosts}${textOf(run, host, 'system_upgrade_reboot') === 'never' ? '' : ', and may reboot there'}`,
    fix: `Pass -e '{"system_upgrade":false}', and upgrade the operating system as a change of its own.`,
  },
  {
    variable: 'upgrade_cluster_setup',
    part: 'controlPlane',
    onControlPlanes: true,
    applies: (run, host) => run.playbook !== 'upgrade' && upgradesKubeadm(run, host),
    harm: (hosts) =>
      `runs kubeadm upgrade on ${hosts} with no drain, restarts the API servers and renews their certificates`,
    fix: 'Take upgrade_cluster_setup out of the inventory and the command, unless an upgrade is meant.',
  },
  {
    variable: 'dns_mode',
    part: 'controlPlane',
    onControlPlanes: true,
    applies: (run, host) =>
      upgradesKubeadm(run, host) &&
      ['manual', 'none'].includes(textOf(run, host, 'dns_mode')) &&
      isOn(run, host, 'kubeadm_scale_down_coredns_enabled'),
    harm: () => 'scales a Deployment named coredns to zero, and fails if there is none',
    fix: 'Set kubeadm_scale_down_coredns_enabled to false.',
  },
  {
    variable: 'cilium_remove_old_resources',
    part: 'network',
    onControlPlanes: true,
    applies: (run, host) => {
      const name = 'cilium_remove_old_resources';
      const isRead = run.cluster.view.assignments(host, name)[0]?.source.layer === 'role-defaults';
      return isRead && run.cluster.settings.hasCilium && isOn(run, host, name);
    },
    harm: () => 'deletes Cilium’s resources before it installs them again',
    fix: 'Set cilium_remove_old_resources to false: it is for the one run that moves Cilium to Helm.',
  },
];

function judge(run: Run, running: readonly string[], disruption: Disruption): Report[] {
  const { variable, part, onControlPlanes, applies, harm, fix } = disruption;
  const { view, rolesOf } = run.cluster;
  if (!runsPart(run, part)) return [];
  const candidates = onControlPlanes
    ? running.filter((host) => rolesOf(host).includes('control-plane'))
    : running;
  const hosts = candidates.filter((host) => applies(run, host));
  const [host] = hosts;
  if (host === undefined) return [];
  const says = `runs ${fileOf(run)}, which with ${variable} as it is set ${harm(listed(hosts), run, host)}.`;
  const at = whereSet(view, host, variable);
  return [atStep(run.step, says, { severity: 'acknowledge', fix, hosts, at })];
}

export const disruptiveSetting: PlanRule = {
  id: 'disruptive-setting',
  title: 'No setting turns a run into an upgrade or a reset',
  severity: 'acknowledge',
  firesWhen:
    'A run reaches running nodes with `system_upgrade`, `upgrade_cluster_setup` or `cilium_remove_old_resources` on, or upgrades a cluster whose `dns_mode` is `manual` or `none`.',
  why: 'Such a switch is set for one occasion and then forgotten in `group_vars`. Every later run obeys it: it upgrades packages, reboots, or restarts the control plane.',
  fix: 'Turn the setting off, and do that work as a change of its own.',
  upstream: [
    'roles/upgrade/system-upgrade/tasks/main.yml',
    'roles/kubernetes/control-plane/tasks/kubeadm-upgrade.yml',
  ],
  checkPlan({ trace }) {
    const runs = trace.runs.filter((run) => DISRUPTIONS.some(({ part }) => runsPart(run, part)));
    if (runs.length === 0) return 'not-applicable';
    const reached = runs.map((run) => ({ run, running: runningNodesReached(trace, run) }));
    return DISRUPTIONS.flatMap((disruption) =>
      reached.flatMap(({ run, running }) => judge(run, running, disruption)).slice(0, 1),
    );
  },
};
