import { hasHosts } from '../../inventory';
import { listed, type Cluster, type Run } from '../../model';
import type { PlanRule, Report } from '../rule';
import { runsPart } from './run-parts';
import { atStep, fileOf } from './trace-queries';

/** The etcd role does so for Cilium even where Cilium keeps nothing in etcd. */
function issuesNodeCertificates({ settings, release }: Cluster): boolean {
  const { etcdDeployment, nodesUseEtcd, hasCilium } = settings;
  return (
    release.behaviour.readsNodeCertificatesFromFirstMember &&
    etcdDeployment !== 'kubeadm' &&
    (nodesUseEtcd || hasCilium)
  );
}

/** The nodes whose certificates the run reads. A group built at run time ends at the limit. */
function unreachedNodes({ cluster, inLimit }: Run): string[] {
  if (!hasHosts(cluster.inventory, 'k8s_cluster')) return [];
  const { worker, 'calico-rr': reflectors } = cluster.roles;
  return [...worker, ...reflectors].filter((host) => !inLimit(host));
}

/** The role copies every node's certificate to each etcd host in its play. */
function givesAllCertificates(run: Run, host: string): boolean {
  const { cluster, inLimit } = run;
  const seesAll = hasHosts(cluster.inventory, 'k8s_cluster') || cluster.hosts.every(inLimit);
  return seesAll && inLimit(host) && cluster.roles.etcd.includes(host);
}

function judge(run: Run, earlier: readonly Run[], oldFirst: string): Report[] {
  const [first, ...others] = run.cluster.roles.etcd;
  if (run.invocation.limit === undefined || first === undefined || first === oldFirst) return [];
  const opening = `runs ${fileOf(run)} with --limit after ${first} has taken the place of ${oldFirst} as the first etcd host.`;
  const report = (says: string): Report[] => [
    atStep(run.step, `${opening} ${says}`, {
      severity: 'acknowledge',
      fix: 'Run cluster.yml --tags=etcd with no limit first, so that the first etcd host can issue and holds every node’s certificate.',
      hosts: [first],
    }),
  ];

  const hasLed = earlier.some((one) => one.cluster.roles.etcd[0] === first && one.inLimit(first));
  if (!run.inLimit(first) && !hasLed) {
    return report(
      `Certificates are issued on ${first}, but the script and openssl.conf are written only by a run that has it in its limit, so this run would fail.`,
    );
  }
  const outside = unreachedNodes(run);
  const isComplete = earlier.some((one) => givesAllCertificates(one, first));
  if (isComplete || outside.length === 0 || !others.some(run.inLimit)) return [];
  return report(
    `It reads the etcd client certificates of ${listed(outside)} from ${first}. That of a node which joined under --limit is only on ${oldFirst}, and the run would fail on it.`,
  );
}

export const etcdClientCertificates: PlanRule = {
  id: 'etcd-client-certificates',
  title: 'A new first etcd host has what a limited run reads from it',
  severity: 'acknowledge',
  firesWhen:
    'With Cilium, flannel or Calico on etcd, a limited run reaches the etcd role after the first etcd host changed, and no earlier run gave that host the certificates or the script.',
  why: 'Every node’s etcd client certificate is issued on the first etcd host and read from there. A limited run issues none for the nodes outside its limit.',
  fix: 'Run the etcd role once with no limit after the first etcd host changes.',
  upstream: ['roles/etcd/tasks/gen_certs_script.yml'],
  checkPlan({ cluster, trace }) {
    const [oldFirst] = cluster.roles.etcd;
    const runs = trace.runs.filter(
      (run) => issuesNodeCertificates(run.cluster) && runsPart(run, 'etcdCertificates'),
    );
    if (runs.length === 0 || oldFirst === undefined) return 'not-applicable';
    return runs.flatMap((run, index) => judge(run, runs.slice(0, index), oldFirst)).slice(0, 1);
  },
};
