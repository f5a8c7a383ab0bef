import { changeLabel } from '@/lib/contract/changes';
import type { SearchResult } from '@/lib/contract/search';

export interface Destination {
  href: string;
  label: string;
}

export type Entry = { kind: string; label: string } & ({ href: string } | { run(): void });

const CLUSTER_PAGES = [
  { path: 'hosts', label: 'Hosts' },
  { path: 'evidence', label: 'Evidence' },
  { path: 'variables', label: 'Variables' },
  { path: 'inventory', label: 'Inventory' },
  { path: 'changes', label: 'Changes' },
  { path: 'policy', label: 'Policy' },
  { path: 'procedure', label: 'Check my procedure', forAuthors: true },
];

interface Sources {
  text: string;
  /** Pages and actions that need no search. */
  fixed: Entry[];
  found: SearchResult | undefined;
  newChange(clusterId: string): void;
}

function withinCluster(
  { id, name, canAuthor }: SearchResult['clusters'][number],
  newChange: Sources['newChange'],
): Entry[] {
  const pages = CLUSTER_PAGES.filter(({ forAuthors }) => canAuthor || !forAuthors).map(
    ({ path, label }) => ({
      kind: 'Page',
      label: `${name} › ${label}`,
      href: `/clusters/${id}/${path}`,
    }),
  );
  const action = { kind: 'Action', label: `New change on ${name}`, run: () => newChange(id) };
  return canAuthor ? [...pages, action] : pages;
}

/** What the palette lists, in order. `found` may be for an earlier text, so it is matched again. */
export function paletteEntries({ text, fixed, found, newChange }: Sources): Entry[] {
  const words = text.toLowerCase().match(/[^\s#]+/g) ?? [];
  const { clusters = [], changes = [] } = found ?? {};
  const entries: Entry[] = [
    ...fixed.filter(({ kind }) => kind === 'Page'),
    ...clusters.map(({ id, name }) => ({ kind: 'Cluster', label: name, href: `/clusters/${id}` })),
    ...changes.map(({ id, number, title, cluster }) => ({
      kind: 'Change',
      label: `${changeLabel(number)} ${title} · ${cluster.name}`,
      href: `/changes/${id}`,
    })),
    ...(words.length > 0 ? clusters.flatMap((cluster) => withinCluster(cluster, newChange)) : []),
    ...fixed.filter(({ kind }) => kind !== 'Page'),
  ];
  return entries.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
}
