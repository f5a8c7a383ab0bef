// Only etcdctl's JSON names its cluster. Other output gives itself away by whom it lists.
import { addressOf } from '@/lib/core/evidence/endpoints';
import type { Observation } from '@/lib/core/model/evidence';
import { InputError } from '@/lib/core/model/problem';
import type { HostReport } from '@/lib/core/model/request';

const shortName = (name: string): string =>
  /^[\d.]+$|:/.test(name) ? name : name.split('.')[0]!.toLowerCase();

/** The names and addresses by which the machines in one output could be recognised. */
function marksOf(one: Observation): string[] {
  if (one.kind === 'etcd-members') {
    return one.items.flatMap(({ id, peerUrls }) => [id, ...peerUrls.map(addressOf)]);
  }
  if (one.kind !== 'nodes') return [];
  return one.items.flatMap(({ name, addresses = [] }) => [name, ...addresses]);
}

/** A few workers that nobody knows are drift. A whole control plane that nobody knows is not. */
function speaksForCluster(one: Observation): boolean {
  if (one.kind === 'nodes') {
    return one.scope !== 'some' && one.items.some(({ controlPlane }) => controlPlane);
  }
  return one.kind === 'etcd-members' && one.clusterId === undefined && one.items.length > 0;
}

/** Throws where an output shares no machine with the inventory, nor with the earlier one of its kind. */
export function refuseStrangers(
  added: readonly Observation[],
  earlier: readonly Observation[],
  hosts: readonly HostReport[],
): void {
  const ofInventory = hosts.flatMap(({ name, address, sshHost }) => [name, address, sshHost]);
  const known = new Set(
    [...ofInventory, ...earlier.flatMap(marksOf)].flatMap((mark) => (mark ? shortName(mark) : [])),
  );
  for (const one of added.filter(speaksForCluster)) {
    const hasForerunner = earlier.some((old) => old.kind === one.kind && marksOf(old).length > 0);
    if (!hasForerunner || marksOf(one).some((mark) => known.has(shortName(mark)))) continue;
    const what = one.kind === 'nodes' ? 'Nodes' : 'etcd members';
    throw new InputError({
      cause: `This evidence is from another cluster: none of its ${what} is in the inventory or in earlier evidence. Check on which host, and with which kubeconfig, it was collected.`,
    });
  }
}
