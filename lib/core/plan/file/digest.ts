import { sha256Hex } from '../../inventory';

const isContainer = (value: unknown): value is object =>
  value !== null && typeof value === 'object';

function withSortedKeys(value: unknown): unknown {
  if (!isContainer(value)) return value;
  if (Array.isArray(value)) return value.some(isContainer) ? value.map(withSortedKeys) : value;
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, one]) => [key, withSortedKeys(one)]));
}

/** JSON with no spaces and each object's keys in order, so that equal data gives equal bytes. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(withSortedKeys(value));
}

/** Covers every field but `digest` itself. */
export function digestOf(plan: object): string {
  return `sha256:${sha256Hex(canonicalJson({ ...plan, digest: undefined }))}`;
}
