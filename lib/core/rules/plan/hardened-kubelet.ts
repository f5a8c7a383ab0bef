import { hasHardenedKubelet, hasHosts } from '../../inventory';
import { listed, type Cluster, type Run, type Trace } from '../../model';
import type { PlanRule, Report } from '../rule';
import { nodesReached, runsPart } from './run-parts';
import { atStep, eventsOf, fileOf } from './trace-queries';

const OWN_LIST = 'set kubelet_secure_addresses to ranges that cover every node and the pods';

function unitsWritten(run: Run): string[] {
  if (!run.cluster.settings.hardenedKubelet || !runsPart(run, 'kubeletUnit')) return [];
  return nodesReached(run).filter((host) => hasHardenedKubelet(run.cluster.view, host));
}

/** The hosts whose addresses go into the unit. A group built at run time ends at the limit. */
function admitted({ cluster, inLimit }: Run): string[] {
  const isWritten = hasHosts(cluster.inventory, 'k8s_cluster');
  return cluster.hosts.filter(
    (host) => isWritten || inLimit(host) || cluster.rolesOf(host).includes('etcd'),
  );
}

function limitFaults(run: Run): Report[] {
  if (run.invocation.limit === undefined || unitsWritten(run).length === 0) return [];
  const { release, roles } = run.cluster;
  const wanted = admitted(run);
  const outside = wanted.filter((host) => !run.inLimit(host));
  const opening = `runs ${fileOf(run)} with --limit while kubelet_systemd_hardening is on.`;
  const isAnyDown = outside.some((host) => run.down.has(host));
  const fix = isAnyDown
    ? `Remove the host that is down first and drop the limit, or ${OWN_LIST}.`
    : `Drop the limit, or ${OWN_LIST}.`;
  if (release.behaviour.hardeningNeedsAllHosts && outside.length > 0) {
    const says = `${opening} On ${release.tag} the kubelet’s unit needs an address of ${listed(outside)} that is never cached, so the run would fail.`;
    return [atStep(run.step, says, { severity: 'block', fix })];
  }
  const shutOut = roles['control-plane'].filter(
    (one) => !wanted.includes(one) && !run.down.has(one),
  );
  if (shutOut.length === 0) return [];
  const says = `${opening} The inventory does not write k8s_cluster, so the kubelet’s unit would not admit ${listed(shutOut)}.`;
  return [atStep(run.step, says, { severity: 'acknowledge', fix, hosts: shutOut })];
}

/** A kubelet admits a new API server only once its unit has been written again. */
function unadmittedControlPlanes(start: Cluster, trace: Trace): Report[] {
  const { cluster, holders, down } = trace.end;
  const joins = eventsOf(trace, 'joined').filter(({ role }) => role === 'control-plane');
  return joins.flatMap(({ host, step }): Report[] => {
    const addressIn = ({ machine }: Cluster): string | null => machine(host).bindAddress;
    const isRebuilt = start.hosts.includes(host) && addressIn(start) === addressIn(cluster);
    const updated = new Set(
      trace.runs.filter((run) => admitted(run).includes(host)).flatMap(unitsWritten),
    );
    const hosts = holders.worker.filter(
      (one) => !updated.has(one) && !down.has(one) && hasHardenedKubelet(cluster.view, one),
    );
    if (isRebuilt || hosts.length === 0) return [];
    const says = `joins ${host}, and no step writes the kubelet’s unit on ${listed(hosts)} again. With kubelet_systemd_hardening those kubelets refuse ${host}, so kubectl logs and exec fail through it.`;
    const fix = `Run cluster.yml --tags=node with no limit afterwards, or ${OWN_LIST}.`;
    return [atStep(step, says, { severity: 'acknowledge', fix, hosts })];
  });
}

export const hardenedKubelet: PlanRule = {
  id: 'hardened-kubelet',
  title: 'A hardened kubelet learns every address that it must admit',
  severity: 'block',
  firesWhen:
    '`kubelet_systemd_hardening` is on, and a limited run writes the kubelet’s unit without the other hosts’ addresses, or a new control plane is left out of the workers’ units.',
  why: 'The unit’s `IPAddressAllow` lists every host. From v2.28.0 to v2.29.1 it is built from a fact that is not cached, so any limited run fails there.',
  fix: 'Run without `--limit`, or set `kubelet_secure_addresses` yourself.',
  upstream: ['roles/kubernetes/node/defaults/main.yml', 'roles/network_facts/tasks/main.yaml'],
  checkPlan({ cluster: start, trace }) {
    if (!trace.runs.some(({ cluster }) => cluster.settings.hardenedKubelet))
      return 'not-applicable';
    return [
      ...trace.runs.flatMap(limitFaults).slice(0, 1),
      ...unadmittedControlPlanes(start, trace),
    ];
  },
};
