import { ETCD_PORTS, unlistedMachine } from '../inventory';
import type { Action, MemberReference } from '../model';
import type { Member, Membership } from './membership';
import { addMember, areListed, removeMember, restartMembers, startMember } from './transitions';
import type { World } from './world';

type ActionOf<Type extends Action['type']> = Extract<Action, { type: Type }>;

function membershipOn(world: World, port: number): Membership {
  return port === ETCD_PORTS.events.client ? world.eventsEtcd : world.etcd;
}

function identify({ members }: Membership, reference: MemberReference): Member | undefined {
  if (reference.by === 'address') {
    return members.find(({ machine }) => machine.peerAddress === reference.address);
  }
  if (reference.by === 'name') {
    return members.find(({ name }) => name.replace(/-events$/, '') === reference.name);
  }
  return reference.by === 'id' ? members.find(({ id }) => id === reference.id) : undefined;
}

/** `leavesInventory` says which hosts the procedure drops, the best hint to whose ID is meant. */
export function removeMemberByHand(
  world: World,
  { port, member: reference }: ActionOf<'member-remove'>,
  leavesInventory: (host: string) => boolean,
): void {
  const membership = membershipOn(world, port);
  let member = identify(membership, reference);
  const idsAreKnown = membership.members.every(({ id }) => id !== undefined);
  if (!member && (reference.by === 'unknown' || (reference.by === 'id' && !idsAreKnown))) {
    member =
      membership.members.find(({ state }) => state === 'dead') ??
      membership.members.find(({ machine }) => leavesInventory(machine.host));
    const guess = member ? `; it is judged as if it were ${member.machine.host}` : '';
    world.record({ type: 'unknown', reason: `which member has that ID is not known${guess}` });
  } else if (!member) {
    world.record({
      type: 'unknown',
      reason: 'the member that it names is not among the known ones',
    });
  }
  if (!member) return;
  if (membership === world.etcd) removeMember(world, member);
  else if (membership.acceptsRemoval(member)) {
    membership.remove(member);
    world.effects.did({ type: 'leave', what: 'eventsMember', hosts: [member.machine.host] });
    world.passPointOfNoReturn();
  }
}

export function addMemberByHand(world: World, action: ActionOf<'member-add'>): void {
  const { port, name, address, learner } = action;
  const { cluster } = world;
  const membership = membershipOn(world, port);
  const listed = cluster.roles.etcd
    .map((host) => cluster.machine(host))
    .find(({ peerAddress }) => peerAddress === address);
  const machine = listed ?? unlistedMachine(name, address);
  if (membership.members.some((member) => member.machine.peerAddress === address)) {
    world.record({
      type: 'unknown',
      reason: `${address} is a member already, so etcd would refuse it`,
    });
    return;
  }
  if (membership === world.etcd) {
    addMember(world, { machine, name, learner, startsAtOnce: false });
    const exit = world.openExits.get(machine.host);
    if (exit?.keptNode && !world.wiped.has(machine.host)) exit.isRemade = true;
  } else if (membership.acceptsAdd() && membership.voters.length > 1) {
    membership.members.push({ machine, name, learner, state: 'unstarted' });
    world.effects.did({ type: 'join', what: 'eventsMember', hosts: [machine.host] });
  } else {
    // Beside one member, the add takes the quorum that Kubespray's health check then asks for.
    const reason = 'the events cluster would refuse the member, or lose its quorum by it';
    world.record({ type: 'unknown', reason });
  }
}

/** etcd has one learner at most, so its ID need not be read. */
export function promoteLearner(world: World): void {
  const learner = world.etcd.members.find((member) => member.learner);
  if (learner?.state !== 'running')
    return world.record({
      type: 'unknown',
      reason: 'no learner is running, so etcd would refuse it',
    });
  learner.learner = false;
  world.moment(`${learner.machine.host} promoted`);
}

export function controlEtcdService(
  world: World,
  { verb }: ActionOf<'etcd-service'>,
  hosts: readonly string[] | undefined,
  together: boolean,
): void {
  if (!hosts) {
    world.record({ type: 'unknown', reason: `it does not say on which host etcd is to ${verb}` });
    return;
  }
  if (!areListed(world, hosts)) return;
  const members = hosts.flatMap((host) => world.etcd.find(host) ?? []);
  if (verb === 'restart') restartMembers(world, hosts, together ? hosts.length : 1);
  for (const member of members.filter(({ state }) => state !== 'dead')) {
    if (
      verb !== 'stop' &&
      member.state === 'unstarted' &&
      world.withOldData.has(member.machine.host)
    )
      world.record({ type: 'old-data', host: member.machine.host });
    if (verb !== 'stop' && member.state !== 'running') startMember(world, member);
    if (verb !== 'stop') continue;
    member.state = 'stopped';
    world.moment(`${member.machine.host} stopped`);
  }
}
