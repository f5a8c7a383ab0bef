import { runsPlaybook, type Plan } from '../../model';
import type { Section } from '../document';
import { movesMembers, sectionOf, stepsThat, tableOf } from '../parts';

interface Fault {
  canMeet(plan: Plan): boolean;
  symptom: string;
  cause: string;
  remedy: string;
}

const anyPlaybook = ({ steps }: Plan): boolean => steps.some(({ kind }) => kind === 'playbook');
const joins = (plan: Plan): boolean => plan.hosts.joining.length > 0 && !plan.nodeJobs;
const callsNodeScript = ({ nodeJobs }: Plan): boolean => nodeJobs !== undefined;
const memberJoins = ({ steps }: Plan): boolean => steps.some((step) => step.joins?.etcd);
const memberLeaves = ({ steps }: Plan): boolean => steps.some((step) => step.leaves?.etcd);
const controlPlaneMoves = ({ steps }: Plan): boolean =>
  steps.some((step) => step.joins?.['control-plane'] ?? step.leaves?.['control-plane']);

const FAULTS: Fault[] = [
  {
    canMeet: anyPlaybook,
    symptom: 'A host is UNREACHABLE and the whole run stops',
    cause: 'Kubespray treats any error while gathering facts as fatal.',
    remedy:
      'Restore SSH and run the step again. If the host is dead, stop and plan again with it marked unreachable.',
  },
  {
    canMeet: anyPlaybook,
    symptom: 'The run ends green in seconds, with "no hosts matched"',
    cause: 'The path after `-i` or a name in the limit is wrong. Ansible only warns.',
    remedy: 'Nothing has run. Paste the command again from the right folder.',
  },
  {
    canMeet: (plan) => plan.steps.some((step) => runsPlaybook(step, 'facts')),
    symptom: 'A limited run stops on the fact cache, or on an undefined address',
    cause:
      'The cache lasts a day, on one controller, and clusters with the same host names share it.',
    remedy: 'Run the facts step again on this controller, then the step that failed.',
  },
  {
    canMeet: callsNodeScript,
    symptom: 'openssl fails, and node.sh does not start',
    cause: 'The bundle is altered or an unsigned draft, the key is another, or OpenSSL is below 3.',
    remedy: 'Bring the approved bundle again. Leave the line out only for a draft of your own.',
  },
  {
    canMeet: joins,
    symptom: 'The join times out, dialling a host that has left',
    cause: 'The `cluster-info` or `kubeadm-config` ConfigMap names an old control plane.',
    remedy: 'Point both at a live control plane with `kubectl edit`, then run the step again.',
  },
  {
    canMeet: joins,
    symptom: 'kubeadm finds a port in use or a file that already exists',
    cause: 'Containers or state are left from an earlier install.',
    remedy: 'Reimage the machine, then run the step again.',
  },
  {
    canMeet: (plan) => stepsThat(plan, 'drain').length > 0,
    symptom: 'The drain repeats "Cannot evict pod"',
    cause: 'A disruption budget allows no eviction.',
    remedy:
      'Scale that workload up, or ask its owner. Do not force the removal of a live node: its volumes could not move.',
  },
  {
    canMeet: movesMembers,
    symptom: '"etcdserver: unhealthy cluster"',
    cause: 'A member is down, unstarted, or joined only seconds ago.',
    remedy:
      'Wait a minute and read the member list and health. Change no member until each one that stays is healthy.',
  },
  {
    canMeet: memberJoins,
    symptom: 'The new member stays "unstarted"',
    cause: 'Port 2380 is closed, its name is in use, or it holds an old data directory.',
    remedy:
      'Read etcd’s log on the new host, fix it, and run the step again. Restart no other member.',
  },
  {
    canMeet: memberLeaves,
    symptom: 'The removal ends green, and the member is still listed',
    cause: 'Kubespray did not find it by its address, and some releases then skip it silently.',
    remedy:
      'Take its hex ID from the member list, check the peer URL beside it, and use `etcdctl member remove`.',
  },
  {
    canMeet: ({ timeline }) => timeline.length > 1,
    symptom: 'kubectl and etcdctl time out for more than a few minutes',
    cause: 'etcd has lost quorum.',
    remedy:
      'Run no playbook and remove no member. Start the members that are down. Restore the snapshot only if a majority cannot be revived.',
  },
  {
    canMeet: controlPlaneMoves,
    symptom: 'Workers turn NotReady',
    cause: 'Their proxy, their kubelet.conf or the balancer knows no running control plane.',
    remedy:
      'Read the addresses there. `cluster.yml` rewrites local proxies; the other two are edited by hand.',
  },
];

/** Only the faults that this plan's steps can meet. */
export function troubleshootingSection(plan: Plan): Section[] {
  const rows = FAULTS.filter(({ canMeet }) => canMeet(plan)).map(({ symptom, cause, remedy }) => [
    symptom,
    `${cause} ${remedy}`,
  ]);
  const table = tableOf(['Symptom', 'Likely cause, and the fix'], rows);
  return sectionOf('Troubleshooting', table);
}
