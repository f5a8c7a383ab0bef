import { sha256Hex } from '../../inventory';

const isContainer = (value: unknown): value is object =>
  value !== null && typeof value === 'object';

function withSortedKeys(value: unknown): unknown {
  if (!isContainer(value)) return value;
  if (Array.isArray(value)) return value.some(isContainer) ? value.map(withSortedKeys) : value;
  const fields = value as Record<string, unknown>;
  const keys = Object.keys(fields).sort();
  return Object.fromEntries(keys.map((key) => [key, withSortedKeys(fields[key])]));
}

/** JSON with no spaces and each object's keys in order, so that equal data gives equal bytes. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(withSortedKeys(value));
}

/** Covers every field but `digest` itself. */
export function digestOf(plan: object): string {
  return `sha256:${sha256Hex(canonicalJson({ ...plan, digest: undefined }))}`;
}
