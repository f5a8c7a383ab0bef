// What node.sh does at a worker's console.
import type { Action } from '../model';
import { isNewcomer } from './node-roles';
import { noteJoin, wipe } from './transitions';
import type { World } from './world';

type Call = Extract<Action, { type: 'node-script' }>;

function join(world: World, host: string, like: string): void {
  if (!isNewcomer(world, host, 'worker')) return;
  for (const holder of ['local-proxy', 'kubelet.conf'] as const) {
    const copied = world.documents.of(holder).get(like);
    if (copied !== undefined) world.documents.write(holder, [host], copied);
  }
  // Nothing here reads Ansible's facts.
  world.staleFacts.delete(host);
  world.nodes.worker.add(host);
  noteJoin(world, host, 'worker');
}

export function runNodeScript(
  world: World,
  { verb, host, like }: Call,
  hosts: readonly string[] | undefined,
): void {
  const { cluster } = world;
  const unknown = (reason: string): void => world.record({ type: 'unknown', reason });
  if (String(hosts) !== host) return unknown(`node.sh ${verb} ${host} runs only on ${host}`);
  if (String(cluster.rolesOf(host)) !== 'worker')
    return unknown(`node.sh is for workers, and the inventory does not list ${host} as only that`);

  const hasCopy = like !== undefined && world.copied.has(like);
  world.record({ type: 'node-script', verb, host, like: hasCopy ? like : undefined, cluster });
  if (verb === 'copy' && !isNewcomer(world, host, 'worker')) world.copied.add(host);
  if (verb === 'join') join(world, host, like ?? host);
  if (verb === 'leave') wipe(world, host);
}
