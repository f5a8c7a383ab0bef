import { describeCluster, isWithin, ownVariables, writtenGroup } from '../../inventory';
import {
  ROLE_GROUP,
  valueToJson,
  type Cluster,
  type Operation,
  type PlanResult,
} from '../../model';

function otherGroups({ inventory }: Cluster, host: string): string[] {
  const roleGroups = [...Object.values(ROLE_GROUP), 'k8s_cluster'].map((group) =>
    writtenGroup(inventory, group),
  );
  return inventory.hosts
    .get(host)!
    .groups.filter((group) => !roleGroups.some((role) => isWithin(inventory, role, group)));
}

/** The operations that end where a hand-written procedure was heading. */
export function operationsForSameEnd(
  start: Cluster,
  { plan, finalInventory }: PlanResult,
): Operation[] {
  const end = describeCluster(finalInventory, start.release);
  const kindOf = (cluster: Cluster, host: string): string =>
    [...cluster.rolesOf(host), ...otherGroups(cluster, host).sort()].join();
  const [left, joined] = [new Set(plan.hosts.leaving), new Set(plan.hosts.joining)];
  const keepsRoles = (host: string): boolean =>
    start.rolesOf(host).join() === end.rolesOf(host).join();

  const leaving = start.hosts.filter((host) => left.has(host) || !keepsRoles(host));
  const arriving = end.hosts.filter(
    (host) => !keepsRoles(host) || (left.has(host) && joined.has(host)),
  );
  const operations: Operation[] = [];
  for (const host of arriving) {
    const vars = Object.fromEntries(
      [...ownVariables(finalInventory, host)].map(([name, { value }]) => [
        name,
        valueToJson(value),
      ]),
    );
    const alike = leaving.filter((old) => kindOf(start, old) === kindOf(end, host));
    const old = alike.includes(host) ? host : alike.find((name) => !arriving.includes(name));
    if (old === undefined) {
      operations.push({
        add: { host, roles: end.rolesOf(host), groups: otherGroups(end, host), vars },
      });
    } else {
      leaving.splice(leaving.indexOf(old), 1);
      operations.push({ replace: { host: old, with: host, vars } });
    }
  }
  return [...operations, ...leaving.map((host) => ({ remove: { host } }))];
}
