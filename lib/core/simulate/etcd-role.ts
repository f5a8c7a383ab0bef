import { memberName, positionalName, type TagFilter } from '../inventory';
import type { Run } from '../model';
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
  if (world.hasNode(host) && !world.wiped.has(host))
    world.record({ type: 'node-made-member', host });
  noteNameClash(world, run, host);
  const member = {
    machine: cluster.machine(host),
    name: memberName(cluster, host),
    learner: false,
  };
  addMember(world, { ...member, startsAtOnce: true });
  if (cluster.settings.eventsCluster && world.etcd.find(host) && !world.eventsEtcd.find(host)) {
    if (!world.eventsEtcd.acceptsAdd()) return;
    world.eventsEtcd.members.push({ ...member, state: 'running' });
    world.effects.did({ type: 'join', what: 'eventsMember', hosts: [host] });
  }
}

/** Answers whether the role gets past starting etcd-events on a host that is no member yet. */
function startsEventsMember(world: World, { cluster, playbook }: Run, host: string): boolean {
  const { settings, release } = cluster;
  const added = world.eventsEtcd.find(host);
  if (added?.state === 'unstarted') {
    added.state = 'running';
    world.effects.did({ type: 'join', what: 'eventsMember', hosts: [host] });
  }
  if (added || !settings.eventsCluster || !release.behaviour.startsEventsMemberEarly) return true;
  world.record({ type: 'not-joined', host, role: 'etcd', playbook, because: 'events-start' });
  return false;
}

/** Ansible's own default. */
const FORKS = 5;

/**
 * A member restarts when its version or its etcd.env changes. New certificates alone restart none: the handler that
 * would ask for it runs after the task that looks.
 */
function writeConfiguration(world: World, { cluster, invocation }: Run, members: string[]): void {
  const peerList = etcdListText(cluster);
  const isUpgraded = cluster.settings.etcdVersion !== world.etcdVersion;
  world.etcdVersion = cluster.settings.etcdVersion;
  const changed = members.filter(
    (host) =>
      isUpgraded ||
      world.documents.of('etcd.env').get(host) !== peerList ||
      world.etcd.find(host)!.name !== memberName(cluster, host),
  );
  const isSure = changed.some((host) => world.maybeWritten.get(host) !== peerList);
  world.documents.write('etcd.env', members, peerList);
  for (const host of members) {
    world.etcd.find(host)!.name = memberName(cluster, host);
    world.maybeWritten.delete(host);
  }

  const half = Math.floor(cluster.roles.etcd.length / 2);
  const isThrottled = cluster.release.behaviour.throttlesEtcdRestarts && half > 0;
  const atOnce = Math.min(isThrottled ? half : changed.length, invocation.forks ?? FORKS);
  const prefix = isSure ? '' : 'possibly ';
  restartMembers(world, changed, atOnce, prefix);
  if (cluster.settings.eventsCluster && changed.length > 0)
    world.effects.restarts.add(`${prefix}the events etcd on ${changed.join(', ')}`);
}

/** The `etcd` role of `cluster.yml` and `upgrade-cluster.yml`, for host and docker etcd. */
export function runEtcdRole(world: World, run: Run, tags: TagFilter): void {
  const { cluster, playbook } = run;
  for (const host of cluster.roles['control-plane'].filter(run.inLimit))
    world.etcdClients.add(host);
  const hosts = cluster.roles.etcd.filter((host) => run.inLimit(host) && !world.down.has(host));
  if (hosts.length === 0) return;
  world.record({ type: 'etcd-role' });
  delegateToFirst(world, run, 'etcd');
  const needsDownload =
    cluster.release.behaviour.installsEtcdBeforeDownload && !tags.runs('etcdDownload');
  const lacking = hosts.filter((host) => needsDownload && !world.hasEtcdDownload.has(host));
  const isAnyNew = lacking.some((host) => !world.etcd.find(host));
  if (lacking.length > 0) world.record({ type: 'no-etcd-download', hosts: lacking, isAnyNew });

  for (const host of hosts) {
    const member = world.etcd.find(host);
    if (member?.state === 'stopped' || member?.state === 'unstarted')
      startMember(world, Object.assign(member, { learner: false }));
  }
  const existing = hosts.filter((host) => world.etcd.find(host));
  for (const host of existing.filter((one) => world.eventsEtcd.find(one)))
    startsEventsMember(world, run, host);
  for (const host of hosts.filter((one) => !existing.includes(one))) {
    if (!tags.allowsJoin && !world.prepared.has(host))
      world.record({ type: 'not-joined', host, role: 'etcd', playbook, because: 'unprepared' });
    else if (startsEventsMember(world, run, host)) joinMember(world, run, host);
  }
  // The role waits until every listed member answers, in the limit or not.
  for (const host of world.etcd.notRunning) needHost(run, host, 'etcd-health');
  for (const host of world.eventsEtcd.notRunning) {
    if (world.down.has(host)) needHost(run, host, 'etcd-health');
    else if (world.eventsEtcd.find(host)!.state === 'dead')
      world.record({ type: 'stale-events-member', host });
  }

  writeConfiguration(
    world,
    run,
    hosts.filter((host) => world.etcd.find(host)),
  );
}
