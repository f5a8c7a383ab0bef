import type { Machine, Role } from '../model';
import type { Member } from './membership';
import { NODE_ROLES, type World } from './world';

// The single changes of which every playbook and command is made.

/** What a command does to a machine that the inventory never held cannot be told. */
export function areListed(world: World, hosts: readonly string[]): boolean {
  const isKnown = (host: string): boolean =>
    world.cluster.inventory.hosts.has(host) || world.everSeen.some((one) => one.host === host);
  const stranger = hosts.find((host) => !isKnown(host));
  if (stranger === undefined) return true;
  world.record({
    type: 'unknown',
    reason: `it runs on ${stranger}, which is not in the inventory`,
  });
  return false;
}

const membershipOf = (role: Role): 'member' | 'node' => (role === 'etcd' ? 'member' : 'node');

export function noteJoin(world: World, host: string, role: Role): void {
  world.record({ type: 'joined', host, role });
  world.effects.did({ type: 'join', what: membershipOf(role), hosts: [host] });
  if (world.staleFacts.delete(host)) world.record({ type: 'stale-facts', host });
  const isRemade = world.openExits.get(host)?.isRemade;
  world.openExits.delete(host);
  if (isRemade) return;
  world.wiped.delete(host);
  world.drained.delete(host);
  world.cordoned.delete(host);
}

export function noteLeave(world: World, host: string, role: Role, wasUp: boolean): void {
  world.record({ type: 'left', host, role, wasUp });
  world.effects.did({ type: 'leave', what: membershipOf(role), hosts: [host] });
  world.passPointOfNoReturn();
  if (world.openExits.has(host)) return;
  const wiped = world.wiped.has(host);
  const exit = { host, step: world.step!, wasUp, drained: true, wiped, keptNode: true };
  world.exits.push(exit);
  world.openExits.set(host, exit);
}

export interface Newcomer {
  machine: Machine;
  name: string;
  learner: boolean;
  /** The same step starts it, so a loss of quorum in between ends by itself. */
  startsAtOnce: boolean;
}

export function addMember(world: World, { machine, name, learner, startsAtOnce }: Newcomer): void {
  const { etcd } = world;
  const { host } = machine;
  if (!etcd.acceptsAdd()) {
    const voters = etcd.voters.length;
    world.record({ type: 'refused', change: 'add', host, voters, notUp: etcd.notRunning });
    return;
  }
  // With one voter, the second must start before anything, even its own removal, can be written.
  if (etcd.voters.length === 1 && !learner) world.passPointOfNoReturn();
  const member: Member = { machine, name, state: 'unstarted', learner };
  etcd.members.push(member);
  world.effects.did({ type: 'join', what: 'member', hosts: [host] });
  world.everSeen.push(machine);
  world.moment(`${host} added${learner ? ' as a learner' : ', not yet started'}`, {
    members: startsAtOnce ? [host] : [],
  });
  if (startsAtOnce) startMember(world, Object.assign(member, { learner: false }));
}

export function startMember(world: World, member: Member): void {
  const { host } = member.machine;
  if (member.state === 'unstarted') noteJoin(world, host, 'etcd');
  member.state = 'running';
  world.moment(`${host} started`);
}

/** Answers whether etcd accepted the removal. */
export function removeMember(world: World, member: Member): boolean {
  const { etcd } = world;
  const { host } = member.machine;
  if (etcd.voters.length === 1 && !member.learner) {
    world.record({ type: 'last-left', host, role: 'etcd' });
    return false;
  }
  if (!etcd.acceptsRemoval(member)) {
    const voters = etcd.voters.length;
    world.record({ type: 'refused', change: 'remove', host, voters, notUp: etcd.notRunning });
    return false;
  }
  etcd.remove(member);
  world.documents.of('etcd.env').delete(host);
  noteLeave(world, host, 'etcd', !world.down.has(host) && !world.broken.has(host));
  if (!world.down.has(host) && member.state !== 'dead') world.withOldData.add(host);
  world.moment(`${host} removed`);
  return true;
}

function noteIfLast(world: World, host: string, role: 'control-plane' | 'worker'): void {
  const serves = (other: string): boolean => !world.down.has(other) && !world.wiped.has(other);
  for (const other of world.nodes[role]) if (other !== host && serves(other)) return;
  // A dead last worker is no loss; its replacement comes next.
  if (role === 'worker' && world.down.has(host)) return;
  world.record({ type: 'last-left', host, role });
}

/** Evicts the pods of a Node that can still stop them. */
export function drain(world: World, host: string): void {
  world.cordoned.add(host);
  world.effects.did({ type: 'drain', hosts: [host] });
  const answers = !world.down.has(host) || world.ready.has(host);
  if (!answers || world.wiped.has(host) || world.drained.has(host)) return;
  world.drained.add(host);
  world.record({ type: 'taken-out', hosts: [host], how: 'drain' });
}

export function uncordon(world: World, host: string): void {
  world.cordoned.delete(host);
  world.drained.delete(host);
  world.effects.did({ type: 'uncordon', hosts: [host] });
  if (!world.away.has(host)) world.record({ type: 'back', hosts: [host] });
}

export function deleteNode(world: World, host: string): void {
  const isUp = !world.down.has(host);
  for (const role of NODE_ROLES) {
    if (!world.nodes[role].delete(host)) continue;
    if (role !== 'calico-rr') noteIfLast(world, host, role);
    noteLeave(world, host, role, isUp);
    Object.assign(world.openExits.get(host)!, {
      drained: world.drained.has(host),
      keptNode: false,
    });
  }
  // Nothing that a dead machine holds is read again; it is wiped before it returns.
  if (!isUp) retire(world, host);
}

function retire(world: World, host: string): void {
  world.documents.forget(host);
  world.kubeadmFiles.delete(host);
  world.prepared.delete(host);
  world.hasEtcdDownload.delete(host);
  world.etcdClients.delete(host);
  world.withOldData.delete(host);
  world.away.delete(host);
  world.stoppedApiServers.delete(host);
  if (world.apiServers.delete(host)) world.moment(`API server on ${host} gone`);
}

/** Removes Kubernetes and etcd from the machine. Its Node and its member, if any, stay listed. */
export function wipe(world: World, host: string): void {
  world.wiped.add(host);
  world.effects.did({ type: 'wipe', hosts: [host] });
  world.passPointOfNoReturn();
  const exit = world.openExits.get(host);
  if (exit) exit.wiped = true;
  retire(world, host);

  const eventsMember = world.eventsEtcd.find(host);
  if (eventsMember) eventsMember.state = 'dead';
  const member = world.etcd.find(host);
  if (!member || member.state === 'dead') return;
  member.state = 'dead';
  world.moment(`${host} wiped while still a member`);
}

/** Restarts the running members among `hosts`, `atOnce` of them at a time. */
export function restartMembers(
  world: World,
  hosts: readonly string[],
  atOnce: number,
  prefix = '',
): void {
  const running = hosts.filter((host) => world.etcd.find(host)?.state === 'running');
  if (running.length === 0) return;
  for (let start = 0; start < running.length; start += atOnce) {
    const batch = running.slice(start, start + atOnce);
    world.moment(`restart of ${batch.join(', ')}`, { members: batch });
  }
  world.moment('all restarted');
  const pace = atOnce >= running.length ? 'all at once' : `${atOnce} at a time`;
  world.effects.restarts.add(
    `${prefix}etcd on ${running.join(', ')}${running.length > 1 ? `, ${pace}` : ''}`,
  );
}

export function restartApiServer(world: World, host: string): void {
  world.withOldCertificates.delete(host);
  world.moment(`API server on ${host} restarts`, { apiServers: [host] });
  world.effects.restarts.add(`the API server on ${host}`);
}
