/** Keeps what was used last, up to a total weight. Only for values that never change. */
export class Recent<Value> {
  private readonly entries = new Map<string, { value: Value; weight: number }>();
  private total = 0;

  constructor(private readonly limit: number) {}

  get(key: string): Value | undefined {
    const entry = this.entries.get(key);
    if (entry) this.set(key, entry.value, entry.weight);
    return entry?.value;
  }

  /** The newest entry stays, however heavy it is. */
  set(key: string, value: Value, weight = 1): void {
    this.delete(key);
    this.entries.set(key, { value, weight });
    this.total += weight;
    for (const oldest of this.entries.keys()) {
      if (this.total <= this.limit || oldest === key) break;
      this.delete(oldest);
    }
  }

  delete(key: string): void {
    this.total -= this.entries.get(key)?.weight ?? 0;
    this.entries.delete(key);
  }
}

// Next loads each module once for pages and once for routes; both share one copy of a large value.
const shared = globalThis as { quorateRecent?: Map<string, Recent<unknown>> };

export function sharedRecent<Value>(name: string, limit: number): Recent<Value> {
  const all = (shared.quorateRecent ??= new Map<string, Recent<unknown>>());
  if (!all.has(name)) all.set(name, new Recent(limit));
  return all.get(name) as Recent<Value>;
}
