import { createHash } from 'node:crypto';

export function sha256Hex(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** JSON with no spaces and each object's keys in order, so that equal data gives equal bytes. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, withSortedKeys);
}

/** Covers every field but `digest` itself. */
export function digestOf(plan: object): string {
  return `sha256:${sha256Hex(canonicalJson({ ...plan, digest: undefined }))}`;
}
