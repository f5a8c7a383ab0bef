import type { Action, Cluster } from '../model';
import type { World } from './world';

// No command says that a dead machine was rebuilt. These are the signs that it has been.

/** A machine that joins under the name or address of one that has left is a new machine. */
export function noteRebuilds(world: World, before: Cluster, after: Cluster): void {
  for (const host of world.down) {
    if (after.rolesOf(host).length === 0) continue;
    const wasListed = before.rolesOf(host).length > 0;
    const moved = wasListed && before.machine(host).sshHost !== after.machine(host).sshHost;
    if (!wasListed || moved) world.down.delete(host);
  }
}

/** The position of the last step that limits an installing run to each host. */
export function lastInstalls(actionsByStep: readonly Action[][]): Map<string, number> {
  const last = new Map<string, number>();
  for (const [index, actions] of actionsByStep.entries()) {
    for (const action of actions) {
      if (action.type !== 'playbook') continue;
      const { playbooks, limit = '' } = action.invocation;
      if (!playbooks.some((path) => /(^|[/.])(scale|cluster)(\.yml)?$/.test(path))) continue;
      for (const name of limit.split(/[,:\s]+/)) last.set(name, index);
    }
  }
  return last;
}

/** A machine that has left while down, and that a later run or a person installs, is a new one. */
export function reviveReinstalled(world: World, isInstalledLater: (host: string) => boolean): void {
  for (const host of world.down) {
    const hasLeft = world.openExits.has(host) && !world.hasNode(host) && !world.etcd.find(host);
    if (hasLeft && isInstalledLater(host)) world.down.delete(host);
  }
}

export function saysReinstalled(actions: readonly Action[], host: string): boolean {
  return actions.some(
    (one) => one.type === 'precaution' && one.name === 'reinstall' && one.hosts?.includes(host),
  );
}
