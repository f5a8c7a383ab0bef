import { failuresTolerated, quorumOf } from '../../inventory';
import { counted, listed } from '../../model';
import type { PlanRule } from '../rule';

export const etcdOddCount: PlanRule = {
  id: 'etcd-odd-count',
  title: 'etcd ends with an odd number of members',
  severity: 'block',
  firesWhen:
    'The change ends with an even number of etcd members. Passing through an even number is normal.',
  why: 'An even member raises the quorum and tolerates no more failures, and Kubespray refuses to run on such an inventory.',
  fix: 'Add or remove members in pairs, or replace one.',
  upstream: ['roles/validate_inventory/tasks/main.yml'],
  checkPlan({ cluster, trace }) {
    const { holders, cluster: final } = trace.end;
    const isEven = (hosts: readonly string[]): boolean =>
      hosts.length > 0 && hosts.length % 2 === 0;
    const members = [holders.etcd, final.roles.etcd].find(isEven);
    if (!members) return [];

    const count = members.length;
    const isUnchanged = cluster.etcdHosts.join() === members.join();
    const subject = members === holders.etcd ? 'etcd' : 'The inventory’s etcd group';
    return [
      {
        severity: 'block',
        message: `${subject} ${isUnchanged ? 'has' : 'ends with'} ${count} members (${listed(members)}). ${count} members need ${quorumOf(count)} for quorum and tolerate ${counted(failuresTolerated(count), 'failure')}, no more than ${count - 1} would.`,
        fix: `End with ${count - 1} or ${count + 1} members: add or remove one more, or make this a replacement.`,
        hosts: [...members],
      },
    ];
  },
};
