import { union } from './collections';

/** The part of a group that decides its members. */
export interface GroupShape {
  hosts: readonly string[];
  children: Iterable<string>;
}

/** `start` and all that it leads to, breadth first. */
export function reachable(
  start: Iterable<string>,
  next: (name: string) => Iterable<string> | undefined,
): Set<string> {
  const found = new Set(start);
  for (const name of found) {
    for (const other of next(name) ?? []) found.add(other);
  }
  return found;
}

export function withDescendants(
  groups: ReadonlyMap<string, GroupShape>,
  name: string,
): Set<string> {
  return reachable([name], (group) => groups.get(group)?.children);
}

/** Ansible's order: the group's own hosts, then its children's, level by level. */
export function flattenGroup(groups: ReadonlyMap<string, GroupShape>, name: string): string[] {
  const lists = [...withDescendants(groups, name)].map((group) => groups.get(group)?.hosts ?? []);
  return union(lists).slice();
}
