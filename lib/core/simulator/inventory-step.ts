import type { Cluster } from '../model/cluster';
import type { World } from './world';

/** A machine that joins under the name or address of one that has left is a new machine. */
function noteRebuilds(world: World, before: Cluster, after: Cluster): void {
  for (const host of world.down) {
    if (after.rolesOf(host).length === 0) continue;
    const wasListed = before.rolesOf(host).length > 0;
    const moved = wasListed && before.machine(host).sshHost !== after.machine(host).sshHost;
    if (!wasListed || moved) world.down.delete(host);
  }
}

function noteNewAddresses(world: World, after: Cluster): void {
  const serving = [
    ...world.etcd.members.map(({ machine }) => machine),
    ...world.apiServers.values(),
  ];
  for (const [host, { address: from }] of new Map(serving.map((one) => [one.host, one]))) {
    const to = after.rolesOf(host).length > 0 ? after.machine(host).address : null;
    if (from !== null && to !== null && from !== to)
      world.record({ type: 'readdressed', host, from, to });
  }
}

/** Editing the inventory changes nothing in the cluster; it changes what later runs will do. */
export function changeInventory(world: World, after: Cluster): void {
  noteRebuilds(world, world.cluster, after);
  noteNewAddresses(world, after);
  world.cluster = after;
}
