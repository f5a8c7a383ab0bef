import { cached, KUBESPRAY_LAYERS, union } from '../../inventory';
import { ROLE_GROUP, type RunView, type SourceLocation } from '../../model';

const MAX_LISTED = 6;
const NODE_GROUPS = [...Object.values(ROLE_GROUP), 'k8s_cluster'];
const nodesIn = cached((groups: RunView['groups']) =>
  union(NODE_GROUPS.map((group) => groups.get(group) ?? [])),
);

export function membersOf(view: RunView, group: string): readonly string[] {
  return view.groups.get(group) ?? [];
}

/** The hosts that Kubespray installs something on. A bastion is not one of them. */
export function nodesOf(view: RunView): readonly string[] {
  return nodesIn(view.groups);
}

export function isIn(view: RunView, host: string, group: string): boolean {
  return view.groupNames(host).includes(group);
}

/** "a, b and c", cut short if need be. */
export function listOf(items: readonly string[]): string {
  if (items.length > MAX_LISTED) {
    return `${items.slice(0, MAX_LISTED - 1).join(', ')} and ${items.length - MAX_LISTED + 1} more`;
  }
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1)}` : items.join('');
}

/**
 * Says "every node" where it can, and then lists no hosts, so that the finding stays the same
 * while a plan adds and removes nodes.
 */
export function affected(view: RunView, hosts: string[]): { who: string; hosts?: string[] } {
  if (hosts.length === nodesOf(view).length) return { who: 'every node' };
  const cluster = membersOf(view, 'k8s_cluster');
  const isCluster =
    hosts.length === cluster.length && hosts.every((host) => isIn(view, host, 'k8s_cluster'));
  return isCluster ? { who: 'every node in k8s_cluster' } : { who: listOf(hosts), hosts };
}

/** Where the inventory gives the host this variable, if it does. */
export function whereSet(view: RunView, host: string, name: string): SourceLocation | undefined {
  const source = view
    .assignments(host, name)
    .findLast((each) => !KUBESPRAY_LAYERS.includes(each.source.layer))?.source;
  return source?.file ? { file: source.file, line: source.line ?? undefined } : undefined;
}

export function whereListed(view: RunView, host: string | undefined): SourceLocation | undefined {
  return host === undefined ? undefined : view.inventory.hosts.get(host)?.at;
}

/** Only a short plain word is quoted: anything else might be a secret. */
export function shown(value: unknown): string {
  const isPlain = typeof value !== 'object' && /^[\w.:/ ,-]{0,45}$/.test(String(value));
  return isPlain ? JSON.stringify(String(value)) : 'another value';
}
