// Machines that go down and come back.
import type { Action } from '../model';
import { areListed } from './transitions';
import type { World } from './world';

type Absence = Extract<Action, { type: 'reboot' | 'power-off' }>;

function goDown(world: World, { type }: Absence, host: string): void {
  const member = world.etcd.find(host);
  world.away.set(host, type);
  world.withOldCertificates.delete(host);
  if (type === 'power-off') world.down.add(host);
  if (member?.state === 'running') member.state = 'stopped';
  if (!member && !world.apiServers.has(host)) return;
  // One or two members cannot keep a quorum through any reboot, and regain it by themselves.
  const isPause = type === 'reboot' && world.away.size === 1 && world.etcd.voters.length <= 2;
  world.moment(`${host} ${type === 'reboot' ? 'reboots' : 'is switched off'}`, {
    members: isPause ? [host] : [],
  });
}

export function comeBack(world: World, hosts: readonly string[]): void {
  for (const host of hosts.filter((one) => world.away.has(one))) {
    const member = world.etcd.find(host);
    world.away.delete(host);
    world.down.delete(host);
    if (member?.state === 'stopped') member.state = 'running';
    if (!world.drained.has(host)) world.record({ type: 'back', hosts: [host] });
    if (member || world.apiServers.has(host)) world.moment(`${host} is back`);
  }
}

export function takeDown(
  world: World,
  action: Absence,
  hosts: readonly string[] | undefined,
): void {
  if (!hosts) return world.record({ type: 'unknown', reason: 'it takes the controller down' });
  if (!areListed(world, hosts)) return;
  if (action.type === 'reboot') world.record({ type: 'precaution', name: 'reboot' });
  else world.record({ type: 'precaution', name: 'fence' });
  const serving = hosts.filter(
    (host) =>
      !world.down.has(host) &&
      !world.wiped.has(host) &&
      (world.hasNode(host) || world.etcd.find(host)),
  );
  if (serving.length === 0) return;
  world.effects.did({ type: action.type, hosts: serving });
  if (action.type === 'reboot') world.effects.restarts.add(`the machine of ${serving.join(', ')}`);
  world.record({ type: 'taken-out', hosts: serving, how: 'reboot' });
  for (const host of serving) goDown(world, action, host);
  if (action.type === 'reboot' && action.waits) comeBack(world, serving);
}

/** A Node reads Ready for a while after its machine has gone, so only etcd can vouch for a member. */
export function seeRebooted(
  world: World,
  sees: 'nodes' | 'members' | 'all',
  among: Iterable<string> = world.away.keys(),
): void {
  if (world.away.size === 0) return;
  const isSeen = (host: string): boolean => sees !== 'nodes' || !world.etcd.find(host);
  comeBack(
    world,
    [...among].filter((host) => world.away.get(host) === 'reboot' && isSeen(host)),
  );
}
