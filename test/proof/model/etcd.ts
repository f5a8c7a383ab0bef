import { need, quorumOf } from './cluster';

const upAmong = (cluster, members) => [...members].filter((one) => cluster.running.has(one)).length;

export function hasQuorum(cluster, members = cluster.members) {
  return upAmong(cluster, members) >= quorumOf(members.size);
}

export function allUp(cluster, members = cluster.members) {
  return upAmong(cluster, members) === members.size;
}

export function addMember(cluster, address, members = cluster.members) {
  need(allUp(cluster, members), 'etcd refuses an add while a member is down');
  // kubeadm joins a learner, which has no vote until it has started.
  if (members.size === 1 && cluster.etcdType !== 'kubeadm') cluster.risks.add('etcd-restart-pause');
  members.add(address);
  cluster.running.add(address);
}

export function removeMember(cluster, address, members = cluster.members) {
  need(members.has(address), 'there is no such member');
  need(hasQuorum(cluster, members), 'etcd has no quorum to remove a member');
  members.delete(address);
  need(hasQuorum(cluster, members), 'etcd refuses a removal that would cost its quorum');
}

function restartMembers(cluster, count, forks = 5) {
  const listed = cluster.groups.etcd.length;
  // To Ansible a throttle of 0 means none.
  const throttle = (cluster.release.throttlesRestarts && Math.floor(listed / 2)) || listed;
  const together = Math.min(throttle, forks, count);
  const { size } = cluster.members;
  if (size - together < quorumOf(size)) cluster.risks.add('etcd-restart-pause');
}

/** roles/etcd, as cluster.yml and upgrade-cluster.yml run it. */
export function runEtcdRole(cluster, hosts, { forks } = {}) {
  for (const host of hosts) cluster.certified.add(host);
  const inPlay = cluster.groups.etcd.filter((host) => hosts.includes(host));
  if (cluster.etcdType === 'kubeadm' || inPlay.length === 0) return;
  need(allUp(cluster), 'the etcd role waits for a member that is down');

  const wanted = cluster.addressesOf('etcd');
  const changed = inPlay.filter((host) => String(cluster.etcdEnv.get(host)) !== String(wanted));
  for (const host of inPlay) {
    const address = cluster.addresses.get(host);
    if (!cluster.isMember(host)) {
      need(inPlay.length === wanted.length, 'a join reads results from every etcd host');
      const strangers = [...cluster.members].filter((member) => !wanted.includes(member));
      need(strangers.length === 0, 'the newcomer’s initial cluster lacks a member');
      need(!cluster.release.quotesInitialCluster, 'the new member cannot read its initial cluster');
      addMember(cluster, address);
    }
    if (cluster.events && !cluster.eventMembers.has(address)) {
      need(!cluster.release.startsEventsEarly, 'etcd-events starts before its member is added');
      addMember(cluster, address, cluster.eventMembers);
    }
    cluster.etcdEnv.set(host, wanted);
  }
  if (cluster.events) need(allUp(cluster, cluster.eventMembers), 'the events cluster is unhealthy');
  // A handler runs only on the hosts whose file changed.
  if (changed.length > 0 && inPlay.length === wanted.length)
    restartMembers(cluster, changed.length, forks);
}
