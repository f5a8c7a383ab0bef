import { foldHosts } from '../../inventory';
import { except, ROLE_GROUP, ROLES, type Plan, type Role } from '../../model';
import type { Block } from '../document';
import { hostListText } from '../labels';
import { tableOf } from '../parts';

const SHORT_NAME = 12;

type Marks = Record<string, readonly string[]>;

/** Order matters in these groups, and they are small, so each host carries its own marks. */
function inOrder(hosts: readonly string[], marks: Marks): string {
  const named = hosts.map((host, index) => {
    const own = Object.keys(marks).filter((mark) => marks[mark]!.includes(host));
    const words = index === 0 ? ['first', ...own] : own;
    return words.length > 0 ? `${host} (${words.join(', ')})` : host;
  });
  // Long names would otherwise break at their hyphens, and run into one another.
  const separator = hosts.some(({ length }) => length > SHORT_NAME) ? ',\n' : ', ';
  return named.join(separator) || 'none';
}

function folded(hosts: readonly string[], marks: Marks): string {
  const members = new Set(hosts);
  const notes = Object.entries(marks).flatMap(([mark, marked]) => {
    const here = marked.filter((host) => members.has(host));
    return here.length > 0 ? [`${mark}: ${hostListText(foldHosts(here))}`] : [];
  });
  return hostListText(foldHosts(hosts)) + (notes.length > 0 ? ` (${notes.join('; ')})` : '');
}

/** The groups that change, before and after, marked as on the screen. */
export function topologyTable({ topology: { before, after }, hosts }: Plan): Block[] {
  const { joining, leaving, down } = hosts;
  const stillDown = except(down, leaving);
  const rowOf = (role: Role): string[] => {
    const cell = role === 'control-plane' || role === 'etcd' ? inOrder : folded;
    return [
      ROLE_GROUP[role],
      cell(before[role], { leaving, down }),
      cell(after[role], { joining, down: stillDown }),
    ];
  };
  // A rebuilt host leaves and joins under one name.
  const joins = new Set(joining);
  const roles = ROLES.filter(
    (role) =>
      before[role].join() !== after[role].join() || after[role].some((host) => joins.has(host)),
  );
  return tableOf(['Group', 'Before', 'After'], roles.map(rowOf));
}
