import {
  BALANCER_NAME,
  booleanVar,
  nextReleaseWithout,
  stopsOnBalancerName,
  toBoolean,
} from '../../inventory';
import { listed, type Run, type StepRef, type Trace } from '../../model';
import type { PlanRule, Report } from '../rule';
import { joinedBy, runsPart } from './run-parts';
import { atStep, fileOf } from './trace-queries';

function votersBefore({ moments }: Trace, { number }: StepRef): readonly string[] {
  return moments.findLast(({ step }) => (step?.number ?? 0) < number)!.voters;
}

function quotedPeers(trace: Trace, run: Run): Report[] {
  const { release, settings } = run.cluster;
  const usesRole = settings.etcdDeployment !== 'kubeadm' && runsPart(run, 'etcdCertificates');
  if (!release.behaviour.quotesInitialCluster || !usesRole) return [];
  // Kubespray skips its join for a member that was added by hand.
  const hosts = joinedBy(trace, run, 'etcd').filter(
    (host) => !votersBefore(trace, run.step).includes(host),
  );
  if (hosts.length === 0) return [];
  const fixed = nextReleaseWithout(release, 'quotesInitialCluster');
  const says = `joins ${listed(hosts)} to etcd with ${fileOf(run)}. ${release.tag} writes quotes into ETCD_INITIAL_CLUSTER, so the member would be added as a voter and could not start.`;
  const fix = `Move the checkout to ${fixed?.tag ?? 'a later tag'} first, keep kube_version pinned, and plan again.`;
  return [atStep(run.step, says, { severity: 'block', fix, hosts })];
}

function missingBalancerName(run: Run): Report[] {
  const { cluster, playbook, inLimit } = run;
  if (!runsPart(run, 'controlPlane') || !stopsOnBalancerName(cluster, playbook, inLimit)) return [];
  const says = `runs ${fileOf(run)} on a control plane, with no balancer and no local proxy. ${cluster.release.tag} then fails at “aggregate all SANs”, since ${BALANCER_NAME} has no value.`;
  const fix = `Pass -e ${BALANCER_NAME}=localhost, or set that in group_vars/all.`;
  return [atStep(run.step, says, { severity: 'block', fix })];
}

/** A variable outranks `-b`. The implicit localhost gets those of the group `all`. */
function becomesOnController({ cluster, invocation }: Run): boolean {
  const { inventory, view, hosts } = cluster;
  if (inventory.hosts.has('localhost'))
    return booleanVar(view, 'localhost', 'ansible_become') ?? invocation.become;
  const setting = view
    .assignments(hosts[0]!, 'ansible_become')
    .findLast(({ source }) => source.group === 'all' || source.layer === 'extra-vars');
  return setting ? toBoolean(setting.raw) !== false : invocation.become;
}

function controllerSudo(run: Run): Report[] {
  const { release, hosts } = run.cluster;
  const isAffected = run.playbook === 'remove-node' && release.behaviour.removalNeedsControllerSudo;
  if (!isAffected || hosts.length === 0 || !becomesOnController(run)) return [];
  const says = `runs remove-node.yml, whose first play on ${release.tag} becomes root on the controller. Without sudo there it stops before it changes anything.`;
  const fix =
    'Run it as a user with sudo on the controller, or list localhost in the inventory, in no group, with ansible_connection=local and ansible_become=false.';
  return [atStep(run.step, says, { severity: 'note', fix })];
}

export const releaseFault: PlanRule = {
  id: 'release-fault',
  title: 'No step walks into a known fault of the release',
  severity: 'block',
  firesWhen:
    'An etcd member joins on v2.28.0, or a run on v2.30.0 reaches a control plane with no balancer, no local proxy and no `apiserver_loadbalancer_domain_name`. A note tells that `remove-node.yml` on v2.28 needs sudo on the controller.',
  why: 'On v2.28.0 the new member is added and cannot start, which costs a vote. On v2.30.0 the run fails halfway. On v2.28 the removal gathers facts on the controller, as root.',
  fix: 'Move to the release that fixes the fault, or pass the variable.',
  upstream: [
    'roles/etcd/tasks/join_etcd_member.yml',
    'roles/kubernetes/control-plane/tasks/kubeadm-setup.yml',
    'playbooks/remove_node.yml',
  ],
  checkPlan({ trace }) {
    if (trace.runs.length === 0) return 'not-applicable';
    return [
      ...trace.runs.flatMap((run) => quotedPeers(trace, run)).slice(0, 1),
      ...trace.runs.flatMap(missingBalancerName).slice(0, 1),
      ...trace.runs.flatMap(controllerSudo).slice(0, 1),
    ];
  },
};
