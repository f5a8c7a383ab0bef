import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { isMap, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { Float, type Value } from '@/lib/core/model';

/** A Kubespray source tree. Paths are relative, with forward slashes. */
export interface Checkout {
  paths: string[];
  read(path: string): string | undefined;
}

export function openCheckout(folder: string): Checkout {
  const paths = ['playbooks', 'roles']
    .filter((top) => existsSync(join(folder, top)))
    .flatMap((top) =>
      readdirSync(join(folder, top), { recursive: true, encoding: 'utf8' }).map(
        (path) => `${top}/${path.replaceAll(sep, '/')}`,
      ),
    )
    .filter((path) => /\.ya?ml$/.test(path) && !path.includes('/molecule/'))
    .sort();
  const read = (path: string): string | undefined =>
    existsSync(join(folder, path)) ? readFileSync(join(folder, path), 'utf8') : undefined;
  return { paths, read };
}

export interface Entry {
  name: string;
  file: string;
  line: number;
  /** Undefined where YAML readers might disagree. */
  value: Value | undefined;
}

/** The entries of a file's top mapping, or of each mapping in it that stands under `key`. */
export function entriesOf(checkout: Checkout, file: string, key?: RegExp): Entry[] {
  const lineCounter = new LineCounter();
  const options = { version: '1.1', uniqueKeys: false, lineCounter } as const;
  const root = parseDocument(checkout.read(file) ?? '', options).contents;
  return (key ? mappingsUnder(root, key) : [root]).filter(isMap).flatMap((mapping) =>
    mapping.items.flatMap(({ key: name, value }) => {
      if (!isScalar(name) || !name.range) return [];
      const { line } = lineCounter.linePos(name.range[0]);
      return [{ name: String(name.value), file, line, value: valueOf(value) }];
    }),
  );
}

function mappingsUnder(node: unknown, wanted: RegExp): unknown[] {
  if (isSeq(node)) return node.items.flatMap((item) => mappingsUnder(item, wanted));
  if (!isMap(node)) return [];
  return node.items.flatMap(({ key, value }) =>
    wanted.test(String(key)) ? [value] : mappingsUnder(value, wanted),
  );
}

function valueOf(node: unknown): Value | undefined {
  if (isSeq(node)) {
    const items = node.items.map(valueOf);
    return items.includes(undefined) ? undefined : (items as Value[]);
  }
  if (isMap(node)) {
    const entries = node.items.map(({ key, value }) => [
      isScalar(key) && key.source,
      valueOf(value),
    ]);
    return entries.flat().includes(undefined) ? undefined : new Map(entries as [string, Value][]);
  }
  if (!isScalar(node) || node.tag) return undefined;
  const { value, source = '' } = node;
  if (value === null || typeof value === 'string') return value;
  if (typeof value === 'boolean') return source.length > 1 ? value : source;
  if (typeof value !== 'number') return undefined;
  // PyYAML reads a version or an address as text, where this reader tries a number.
  if (/\..*\./.test(source)) return source;
  if (/^-?\d+\.\d+$/.test(source)) return new Float(value);
  return /^-?\d+$/.test(source) ? value : undefined;
}
