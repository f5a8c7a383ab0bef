import type { Observation, Problem, Sighting } from '../../model';
import { isLocal } from '../endpoints';

const MOST_WARNINGS = 20;

function keyOf(item: unknown): unknown {
  const { id, endpoint, host, name } = item as Partial<Record<string, string>>;
  return endpoint ?? id ?? (host && name ? `${host} ${name}` : (host ?? name)) ?? item;
}

const headOf = (one: Sighting): string =>
  JSON.stringify({ ...one, items: undefined, at: undefined });

/** What has been read so far. Rows that follow one another grow into one observation. */
export class Harvest {
  readonly observations: Observation[] = [];
  readonly warnings: Problem[] = [];
  /** A list with no objects was seen: sound output, which may still tell nothing. */
  sawEmptyList = false;
  private open = new Map<string, { items: unknown[]; keys: Set<unknown> }>();

  constructor(public at: string) {}

  add(sighting: Sighting): void {
    this.observations.push({ ...sighting, at: this.at } as Observation);
  }

  /** A row whose subject has been seen already starts the next output. */
  addRow(sighting: Sighting): void {
    if (!('items' in sighting)) return this.add(sighting);
    const head = headOf(sighting);
    const keys = sighting.items.map(keyOf);
    const open = this.open.get(head);
    if (open && !keys.some((key) => open.keys.has(key))) {
      open.items.push(...sighting.items);
      for (const key of keys) open.keys.add(key);
      return;
    }
    this.add(sighting);
    this.open.set(head, { items: sighting.items, keys: new Set(keys) });
  }

  endOutput(): void {
    this.open.clear();
  }

  warn(cause: string, line?: number): void {
    const isNew = !this.warnings.some((warning) => warning.cause === cause);
    if (isNew && this.warnings.length < MOST_WARNINGS) this.warnings.push({ cause, line });
  }

  noteEmptyList(line?: number): void {
    this.sawEmptyList = true;
    this.warn(
      'An empty list does not say what was asked for, so it proves nothing. Give the command with its output, or use the script from `quorate collect`.',
      line,
    );
  }

  warnOfLocalEndpoints(): void {
    const isAnonymous = (one: Observation): boolean =>
      one.kind === 'etcd-health' &&
      one.items.length > 0 &&
      one.items.every(({ endpoint }) => isLocal(endpoint));
    if (!this.observations.some(isAnonymous)) return;
    this.warn(
      'The health of a loopback endpoint does not say which member answered. Run `etcdctl endpoint health --cluster`.',
    );
  }
}
