import {
  among,
  setOf,
  assertedEtcdCount,
  hasHosts,
  lacksClusterGroup,
  runsPreinstall,
  stopsOnEvenEtcd,
  stringVar,
  TagFilter,
  validatesInventory,
  valueVar,
} from '../../inventory';
import { listed, type Run } from '../../model';
import { failedValidations, type FailedValidation } from '../inventory/validations';
import { viewOfRun } from '../judged-views';
import type { PlanRule, Report } from '../rule';
import { runsPart } from './run-parts';
import { atStep, fileOf, grouped } from './trace-queries';

/** Kubespray writes `not ignore_assert_errors`, so any text that is not empty switches them off. */
function assertsAreOff({ cluster }: Run): boolean {
  const [host] = cluster.hosts;
  return host !== undefined && Boolean(valueVar(cluster.view, host, 'ignore_assert_errors'));
}

function evenCount(run: Run): Report[] {
  const isLeftOut = run.invocation.tags.length > 0 && !runsPart(run, 'asserts');
  const isChecked = (host: string): boolean => !isLeftOut && run.inLimit(host);
  if (assertsAreOff(run) || !stopsOnEvenEtcd(run.cluster, run.playbook, isChecked)) return [];
  const says = `runs ${fileOf(run)} while the inventory lists ${assertedEtcdCount(run.cluster)} etcd hosts. On ${run.cluster.release.tag} it stops at the assert that the number is odd.`;
  const fix = `Add -e '{"ignore_assert_errors":true}' to this step only.`;
  const remedy = { type: 'pass-variables', vars: { ignore_assert_errors: true } } as const;
  return [atStep(run.step, says, { severity: 'block', fix, remedy })];
}

/** The facts of a host that is down cannot be renewed, so the run depends on what the cache holds. */
function uncachedDownHosts(run: Run): Report[] {
  const { cluster } = run;
  const isAsserted =
    cluster.release.behaviour.assertsFactCache &&
    runsPreinstall(run.playbook) &&
    !assertsAreOff(run);
  if (!isAsserted || !hasHosts(cluster.inventory, 'k8s_cluster')) return [];
  const nodes = cluster.inventory.members.get('k8s_cluster')!;
  const hosts = among(run.withoutFacts, run.down).filter((host) => setOf(nodes).has(host));
  if (hosts.length === 0) return [];
  const says = `leaves out ${listed(hosts)}, which is down. Kubespray stops a limited run unless the controller still has that host’s facts from the last 24 hours.`;
  const fix = `Look for ${listed(hosts.map((host) => `/tmp/${host}`))} on the controller. If it is missing or old, repair or remove the host first.`;
  return [atStep(run.step, says, { severity: 'acknowledge', fix, hosts })];
}

/** Whether `preinstall` runs on an etcd host. reset.yml has it only to undo DNS settings. */
function preparesEtcdHost(run: Run, host: string): boolean {
  const { playbook, cluster, invocation } = run;
  if (playbook !== 'reset') return playbook !== 'scale' && runsPart(run, 'preinstall');
  const mode = stringVar(cluster.view, host, 'resolvconf_mode');
  return mode === 'host_resolvconf' && new TagFilter(invocation).runsTagged(['resolvconf']);
}

function readsClusterGroup(run: Run): boolean {
  const { view, release, hosts } = run.cluster;
  const host = hosts.find(run.inLimit)!;
  const isCalico = stringVar(view, host, 'kube_network_plugin') === 'calico';
  if (validatesInventory(run.playbook, release) && !isCalico) return true;
  return preparesEtcdHost(run, host) && (release.behaviour.writesEtcHosts || !assertsAreOff(run));
}

function missingClusterGroup(run: Run): Report[] {
  if (!lacksClusterGroup(run.cluster, run.inLimit) || !readsClusterGroup(run)) return [];
  const says = `limits ${fileOf(run)} to etcd hosts, and the inventory does not write k8s_cluster. The group then does not exist, and the run fails where Kubespray reads it.`;
  const fix =
    'List kube_control_plane and kube_node as the children of k8s_cluster in the inventory.';
  return [atStep(run.step, says, { severity: 'block', fix })];
}

function reaches(run: Run, { stage, hosts }: FailedValidation): boolean {
  if (stage === 'validate-inventory') return validatesInventory(run.playbook, run.cluster.release);
  const installs =
    runsPreinstall(run.playbook) && (stage === 'preinstall' || run.playbook !== 'reset');
  return installs && (hosts?.some(run.inLimit) ?? true);
}

function validations(run: Run): (Report & { cause: string })[] {
  return failedValidations(viewOfRun(run), run.cluster.release)
    .filter((failure) => reaches(run, failure))
    .map(({ message, fix, hosts, at, ignorable }) => {
      const hidden = ignorable && assertsAreOff(run);
      const says = `${hidden ? 'switches off a validation that would stop it' : 'would stop at one of Kubespray’s validations'}: ${message}`;
      return { ...atStep(run.step, says, { severity: 'block', fix, hosts, at }), cause: fix };
    });
}

export const kubesprayAssert: PlanRule = {
  id: 'kubespray-assert',
  title: 'Kubespray’s own validations pass',
  severity: 'block',
  firesWhen:
    'One of Kubespray’s own inventory validations would stop a step, or would have but for `ignore_assert_errors` (the even count aside). Or a run is limited to etcd hosts while `k8s_cluster` is not written.',
  why: 'A run that stops halfway through a change leaves the cluster between two states. `ignore_assert_errors`, which an even etcd count needs, hides the other validations too.',
  fix: 'Correct the variable that the finding names. Pass `ignore_assert_errors` only to steps that see an even etcd count.',
  upstream: [
    'roles/validate_inventory/tasks/main.yml',
    'roles/kubernetes/preinstall/tasks/0040-verify-settings.yml',
  ],
  checkPlan({ trace }) {
    const { runs, end } = trace;
    if (runs.length === 0) {
      return failedValidations(end.cluster.view, end.cluster.release).map(
        ({ message, fix, hosts, at }) => ({
          severity: 'block',
          message: `One of Kubespray’s validations fails: ${message}`,
          ...{ fix, hosts, at },
        }),
      );
    }
    const once = <Item>(items: Item[], keyOf: (item: Item) => string): Item[] =>
      grouped(items, keyOf).map(([first]) => first);
    return [
      ...once(runs.flatMap(evenCount), ({ step }) => step!),
      ...once(runs.flatMap(uncachedDownHosts), ({ fix }) => fix),
      ...once(runs.flatMap(missingClusterGroup), ({ fix }) => fix),
      ...once(runs.flatMap(validations), ({ cause }) => cause).map(
        ({ cause, ...report }) => report,
      ),
    ];
  },
};
