// A finding about hosts is shown at the line of the target that lists them.
import { hostsFileOf, readHostsFile, ROLE_OF_GROUP } from '../../inventory';
import type { Cluster, Finding, Role, SourceLocation } from '../../model';

/** The role whose list a rule is about. */
const ROLE_AT_FAULT: Record<string, Role[]> = {
  'control-plane-not-first': ['control-plane', 'etcd'],
  'etcd-odd-count': ['etcd'],
  'last-of-role': ['control-plane', 'etcd', 'worker'],
};

function listingLine({ inventory }: Cluster, host: string, role: Role): number | undefined {
  const { outline } = readHostsFile(hostsFileOf(inventory.source));
  const listing = outline.listings.find(
    ({ group, hosts }) => ROLE_OF_GROUP.get(group) === role && hosts.includes(host),
  );
  if (!listing) return undefined;
  if ('index' in listing) return listing.index + 1;
  return 'item' in listing ? listing.item.line : listing.entry?.key.line;
}

function placeOf(
  { rule, hosts = [] }: Finding,
  start: Cluster,
  goal: Cluster,
): SourceLocation | undefined {
  const { inventory } = goal;
  const roles = ROLE_AT_FAULT[rule] ?? [];
  const listed = hosts.filter((host) => inventory.hosts.has(host));
  const isMoved = (host: string): boolean =>
    start.rolesOf(host).join() !== goal.rolesOf(host).join();
  const host = listed.find(isMoved) ?? (rule === 'etcd-odd-count' ? listed.at(-1) : listed[0]);
  if (host === undefined) {
    const group = [...inventory.groups.values()].find(({ name }) =>
      roles.includes(ROLE_OF_GROUP.get(name)!),
    );
    return group?.at;
  }
  const isAtFault = (role: Role): boolean =>
    rule !== 'control-plane-not-first' || goal.roles[role][0] === host;
  const lines = roles.filter(isAtFault).flatMap((role) => listingLine(goal, host, role) ?? []);
  const { at } = inventory.hosts.get(host)!;
  return lines[0] === undefined ? at : { file: at.file, line: lines[0] };
}

export function locatedIn(goal: Cluster, start: Cluster, findings: readonly Finding[]): Finding[] {
  return findings.map((finding) => {
    const at = finding.at ?? placeOf(finding, start, goal);
    return at ? { ...finding, at } : finding;
  });
}
