import type { z } from 'zod';
import type { EvidenceKind, Listing, PodFact, Scope, Sighting } from '../../model';
import type { Asked } from './command-line';
import { cutShort } from './faults';
import { readKubeConfig } from './kube-config';
import { attachmentSchema, budgetSchema, nodeSchema, volumeSchema } from './kube-objects';
import { apiServerSchema, isApiServerPod, podSchema } from './kube-pod';

type ListKind = Listing['kind'];
type Item = Listing['items'][number];

const READERS = new Map<unknown, [ListKind, z.ZodType<Item>]>([
  ['Node', ['nodes', nodeSchema]],
  ['Pod', ['pods', podSchema]],
  ['PodDisruptionBudget', ['budgets', budgetSchema]],
  ['PersistentVolume', ['volumes', volumeSchema]],
  ['VolumeAttachment', ['attachments', attachmentSchema]],
  ['ApiServer', ['api-servers', apiServerSchema]],
]);

export function kindOfObject(json: unknown): string | undefined {
  const kind = (json as { kind?: unknown } | null)?.kind;
  return typeof kind === 'string' ? kind : undefined;
}

/** What a list of the API's own, such as a PodList, holds. */
export function kindsInList(listKind: string): ListKind[] {
  const reader = READERS.get(listKind.replace(/List$/, ''));
  return reader ? [reader[0]] : [];
}

export function scopeOf(kind: EvidenceKind, asked: Asked | undefined): Scope {
  // The count of control planes tells whether these are all, however they were selected.
  if (kind === 'api-servers') return 'unstated';
  if (asked?.narrowed) return 'some';
  if (!asked?.kinds.includes(kind)) return 'unstated';
  return asked.allNamespaces || (kind !== 'pods' && kind !== 'budgets') ? 'all' : 'some';
}

/** The Kubernetes objects of one output. Each is reduced as it arrives, and the rest let go. */
export class KubeList {
  readonly passedOver = new Set<string>();
  /** The kind of the last object, to say which command to run again. */
  lastKind: ListKind | undefined;
  count = 0;
  private readonly items = new Map<ListKind, Item[]>();
  private readonly configs: Sighting[] = [];

  /** The API's own lists name the kind once, in `kindOfItems`. */
  add(json: unknown, kindOfItems?: string): void {
    this.count++;
    const objectKind = kindOfObject(json) ?? kindOfItems;
    const reader = READERS.get(objectKind);
    if (!reader) {
      const config = readKubeConfig(json);
      if (config) this.configs.push(config);
      else this.passedOver.add(objectKind?.slice(0, 60) ?? 'unnamed');
      return;
    }
    const [kind, schema] = reader;
    const { data: item, error } = schema.safeParse(json);
    if (error) {
      const field = error.issues[0]!.path.join('.');
      throw cutShort(
        kind,
        `in object ${this.count}, ${field} is missing or not as kubectl prints it`,
      );
    }
    this.lastKind = kind;
    this.itemsOf(kind).push(item);
    if (kind !== 'pods' || !isApiServerPod(item as PodFact)) return;
    const server = apiServerSchema.safeParse(json).data;
    if (server?.etcdServers.length) this.itemsOf('api-servers').push(server);
  }

  /** The list is whole, so a kind that was asked for and is not in it has no objects. */
  expect(kinds: readonly EvidenceKind[]): void {
    for (const [kind] of READERS.values()) if (kinds.includes(kind)) this.itemsOf(kind);
  }

  holdsOnly(kinds: readonly EvidenceKind[]): boolean {
    return [...this.items.keys()].every((kind) => kind === 'api-servers' || kinds.includes(kind));
  }

  sightings(scope: (kind: ListKind) => Scope): Sighting[] {
    const lists = [...this.items].map(([kind, items]) => ({ kind, scope: scope(kind), items }));
    return [...(lists as Sighting[]), ...this.configs];
  }

  private itemsOf(kind: ListKind): Item[] {
    if (!this.items.has(kind)) this.items.set(kind, []);
    return this.items.get(kind)!;
  }
}
