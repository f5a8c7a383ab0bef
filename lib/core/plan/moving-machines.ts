import { stringVar, valueVar } from '../inventory';
import type { Cluster, MovingMachine } from '../model';

const LOCATION_LABEL = /(^|[/._-])(rack|zone)$/;

function locationOf({ view }: Cluster, host: string): string | undefined {
  const labels = valueVar(view, host, 'node_labels');
  const labelled = [...(labels instanceof Map ? labels : [])]
    .filter(([name, value]) => LOCATION_LABEL.test(name) && typeof value !== 'object')
    .map(([, value]) => String(value));
  const places = new Set([stringVar(view, host, 'rack') ?? [], labelled].flat());
  return [...places].join(', ') || undefined;
}

/** `cluster` is the inventory that lists the hosts: the first for leavers, the last for joiners. */
export function movingMachines(
  cluster: Cluster,
  hosts: readonly string[],
  move: MovingMachine['move'],
): MovingMachine[] {
  return hosts
    .filter((host) => cluster.inventory.hosts.has(host))
    .map((host) => {
      const { address, sshHost } = cluster.machine(host);
      const roles = [...cluster.rolesOf(host)];
      return { host, move, roles, address, sshHost, location: locationOf(cluster, host) };
    });
}
