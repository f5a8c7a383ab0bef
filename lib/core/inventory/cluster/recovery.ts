import type { Cluster } from '../../model';

export interface RecoveryAdvice {
  doNot: string;
  restore: string;
}

const BY_HAND =
  'Stop the API servers, run `etcdutl snapshot restore` on one etcd host to form a cluster of one, start it, and then grow it again.';

/** The playbook calls `etcdctl snapshot restore`, which etcd has only up to 3.5. */
export function canRestoreWithPlaybook({ settings }: Cluster): boolean {
  return /^3\.[45]\./.test(settings.etcdVersion ?? '');
}

function restoreAdvice(cluster: Cluster): string {
  const { settings, release } = cluster;
  if (settings.etcdDeployment === 'kubeadm') {
    return `recover-control-plane.yml does not recover kubeadm-managed etcd. ${BY_HAND}`;
  }
  if (!canRestoreWithPlaybook(cluster)) {
    const version = settings.etcdVersion ?? 'of an unknown version';
    return `Do not run recover-control-plane.yml with etcd ${version}: it deletes the data directory and then calls \`etcdctl snapshot restore\`, which etcd 3.6 removed. ${BY_HAND}`;
  }
  return [
    `recover-control-plane.yml on ${release.tag} can restore etcd ${settings.etcdVersion}.`,
    'List survivors first and replacements last.',
    'Put the dead hosts only in `broken_etcd`, with their live `etcd_member_name`, and in `broken_kube_control_plane`; both groups must exist.',
    'Run playbooks/facts.yml, then the playbook with `--limit=etcd,kube_control_plane -e etcd_retries=10 -e etcd_snapshot=FILE`.',
    'It deletes the data directory on the first etcd host, and deletes certificates by substring, so node1 also matches node10.',
  ].join(' ');
}

/** What to avoid and what to do once etcd has lost quorum. */
export function recoveryAdvice(cluster: Cluster): RecoveryAdvice {
  return {
    doNot:
      'Do not restart or wipe a surviving member, and do not run cluster.yml, remove-node.yml or `etcdctl member remove`: none of them works without quorum.',
    restore: restoreAdvice(cluster),
  };
}
