import { memberName, positionalName } from '../cluster/member-names';
import type { Run } from '../model/trace';
import { booleanVar } from '../variables';
import { delegateToFirst, needHost } from './delegation';
import { etcdListText } from './documents';
import { addMember, restartMembers, startMember } from './transitions';
import type { World } from './world';

/** The join lists each existing member as `etcd<position>`, and a repeated name stops the newcomer. */
function noteNameClash(world: World, { cluster }: Run, host: string): void {
  const name = memberName(cluster, host);
  const others = cluster.roles.etcd.filter((other) => other !== host);
  const atPosition = others.find(
    (other) => world.etcd.find(other) && positionalName(cluster.roles.etcd.indexOf(other)) === name,
  );
  const namesake = others.find((other) => memberName(cluster, other) === name);
  const other = atPosition ?? namesake;
  if (other === undefined) return;
  world.record({ type: 'name-clash', host, name, other, by: atPosition ? 'position' : 'name' });
}

function joinMember(world: World, run: Run, host: string): void {
  const { cluster, playbook } = run;
  // The join reads a result that each existing member registered in the same play.
  const peers = cluster.roles.etcd.filter((other) => world.etcd.find(other)?.state === 'running');
  if (!peers.every(run.inLimit)) {
    world.record({
      type: 'not-joined',
      host,
      role: 'etcd',
      playbook,
      because: 'peers-outside-limit',
    });
    return;
  }
  noteNameClash(world, run, host);
  const member = {
    machine: cluster.machine(host),
    name: memberName(cluster, host),
    learner: false,
  };
  addMember(world, { ...member, startsAtOnce: true });
  if (cluster.settings.eventsCluster && world.etcd.find(host) && !world.eventsEtcd.find(host)) {
    if (world.eventsEtcd.acceptsAdd())
      world.eventsEtcd.members.push({ ...member, state: 'running' });
  }
}

/** The `etcd` role of `cluster.yml` and `upgrade-cluster.yml`, for host and docker etcd. */
export function runEtcdRole(world: World, run: Run, { mayJoin }: { mayJoin: boolean }): void {
  const { cluster, playbook } = run;
  const hosts = cluster.roles.etcd.filter((host) => run.inLimit(host) && !world.down.has(host));
  if (hosts.length === 0) return;
  delegateToFirst(world, run, 'etcd');

  for (const host of hosts) {
    const member = world.etcd.find(host);
    if (member?.state === 'stopped' || member?.state === 'unstarted') startMember(world, member);
  }
  const existing = hosts.filter((host) => world.etcd.find(host));
  for (const host of hosts.filter((one) => !existing.includes(one))) {
    if (mayJoin) joinMember(world, run, host);
    else world.record({ type: 'not-joined', host, role: 'etcd', playbook, because: 'tags' });
  }
  // The role waits until every listed member answers, in the limit or not.
  for (const host of [...world.etcd.notRunning, ...world.eventsEtcd.notRunning]) {
    needHost(run, host, 'etcd-health');
  }

  const members = hosts.filter((host) => world.etcd.find(host));
  const peerList = etcdListText(cluster);
  const reissuesCertificates =
    booleanVar(cluster.view, hosts[0]!, 'force_etcd_cert_refresh') !== false;
  const changed = members.filter(
    (host) => reissuesCertificates || world.documents.of('etcd.env').get(host) !== peerList,
  );
  world.documents.write('etcd.env', members, peerList);
  for (const host of members) world.etcd.find(host)!.name = memberName(cluster, host);

  const half = Math.floor(cluster.roles.etcd.length / 2);
  const isThrottled = cluster.release.behaviour.throttlesEtcdRestarts && half > 0;
  restartMembers(world, changed, isThrottled ? half : changed.length);
}
