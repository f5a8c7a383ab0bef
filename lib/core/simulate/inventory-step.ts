import { declaredAddresses, isWithin, ROLE_OF_GROUP } from '../inventory';
import type { Cluster } from '../model';
import { noteRebuilds } from './rebuilds';
import type { World } from './world';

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

/** Without `ip`, Kubespray goes on with the address that it has cached under the host's name. */
function noteReusedNames(world: World, after: Cluster): void {
  const { cluster: before, formerSshHosts } = world;
  for (const host of world.openExits.keys()) {
    if (before.rolesOf(host).length > 0) formerSshHosts.set(host, before.machine(host).sshHost);
    if (after.rolesOf(host).length === 0 || !formerSshHosts.has(host)) continue;
    const hasMoved = formerSshHosts.get(host) !== after.machine(host).sshHost;
    if (hasMoved && declaredAddresses(after.view, host).ip === undefined)
      world.staleFacts.add(host);
  }
}

/** A role that followed another group stops following it, also for hosts that join later. */
function noteUnlinkedGroups(world: World, after: Cluster): void {
  const isOfRole = (group: string): boolean =>
    ROLE_OF_GROUP.has(group) || /^k8s[-_]cluster$/.test(group);
  for (const { name: parent, children } of world.cluster.inventory.groups.values()) {
    if (!isOfRole(parent)) continue;
    for (const child of children.filter(isOfRole)) {
      if (!isWithin(after.inventory, child, parent))
        world.record({ type: 'unlinked', parent, child });
    }
  }
}

/** Editing the inventory changes nothing in the cluster; it changes what later runs will do. */
export function changeInventory(world: World, after: Cluster): void {
  noteRebuilds(world, world.cluster, after);
  noteNewAddresses(world, after);
  noteReusedNames(world, after);
  noteUnlinkedGroups(world, after);
  world.cluster = after;
}
