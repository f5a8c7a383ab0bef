// What the host table shows, as its address writes it.
import * as z from 'zod';
import { ROLES, type Topology } from '@/lib/core/model';
import type { HostLine } from './host-rows';
import type { HostSearch } from './host-search';

export const STATE_FILTERS = {
  attention: 'Needs attention',
  ready: 'Ready',
  down: 'Not ready',
  cordoned: 'Cordoned',
} as const;

const SORT_KEYS = ['name', 'address', 'node', 'version'] as const;
export type SortKey = (typeof SORT_KEYS)[number];

/** A value that makes no sense is passed over, so that an old link still opens. */
const viewSchema = z.object({
  q: z.string().catch(''),
  role: z.enum([...ROLES, '']).catch(''),
  group: z.string().catch(''),
  state: z.enum(['attention', 'ready', 'down', 'cordoned', '']).catch(''),
  sort: z.enum([...SORT_KEYS, '']).catch(''),
  order: z.enum(['descending', '']).catch(''),
  page: z.coerce.number().int().min(1).catch(1),
  selected: z
    .string()
    .transform((text) => text.split(',').filter(Boolean))
    .catch([]),
});
export type HostView = z.infer<typeof viewSchema>;

export function readView(query: Iterable<[string, string]>): HostView {
  return viewSchema.parse(Object.fromEntries(query));
}

export function writeView({ page, selected, ...texts }: HostView): string {
  const fields = {
    ...texts,
    page: page > 1 ? String(page) : '',
    selected: selected.join(','),
  };
  return new URLSearchParams(Object.entries(fields).filter(([, value]) => value)).toString();
}

const IN_STATE: Record<HostView['state'], (host: HostLine) => boolean> = {
  '': () => true,
  attention: ({ attention }) => attention === true,
  ready: ({ node }) => node === 'ready',
  down: ({ node }) => node === 'not-ready' || node === 'silent',
  cordoned: ({ cordoned }) => cordoned === true,
};

const natural = new Intl.Collator('en', { numeric: true });

/** With a role chosen and no sorting, the rows are in that group's own order. */
export function matchingHosts(
  hosts: HostLine[],
  topology: Topology,
  search: HostSearch,
  { role, group, state, sort, order }: Omit<HostView, 'q' | 'page' | 'selected'>,
): HostLine[] {
  const byName = new Map(hosts.map((host) => [host.name, host]));
  const inRole = role ? topology[role].flatMap((name) => byName.get(name) ?? []) : hosts;
  const rows = inRole.filter(
    (host) =>
      IN_STATE[state](host) && (!group || host.groups.includes(group)) && search.matches(host),
  );
  if (!sort) return rows;
  const sign = order === 'descending' ? -1 : 1;
  return rows.sort((a, b) => sign * natural.compare(a[sort] ?? '', b[sort] ?? ''));
}
