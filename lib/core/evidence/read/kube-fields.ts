import * as z from 'zod';
import type { Resources } from '../../model';
import { parseQuantity } from '../quantity';

// Pieces that several kinds of Kubernetes object share.

export const labelsSchema = z.record(z.string(), z.string()).default({});
export const namedSchema = z.object({ name: z.string() });
export const conditionsSchema = z
  .array(z.object({ type: z.string(), status: z.string() }))
  .default([]);

export const resourcesSchema = z
  .record(z.string(), z.union([z.string(), z.number()]))
  .default({})
  .transform((quantities, context): Resources => {
    const entries = Object.entries(quantities).map(([name, quantity]) => {
      const amount = parseQuantity(String(quantity));
      if (amount === undefined) context.addIssue({ code: 'custom', path: [name] });
      return [name, Math.round((amount ?? 0) * (name === 'cpu' ? 1000 : 1))];
    });
    return Object.fromEntries(entries) as Resources;
  });

export function readyStatus(conditions: z.infer<typeof conditionsSchema>): string | undefined {
  return conditions.find(({ type }) => type === 'Ready')?.status;
}

/** `v1.34.3+vendor` is 1.34.3. */
export function plainVersion(version: string): string {
  return /\d+\.\d+\.\d+/.exec(version)?.[0] ?? version;
}

/** Spreads to nothing for an empty list, which keeps stored observations small. */
export function unlessEmpty<Key extends string, Item>(
  key: Key,
  items: Item[] | undefined,
): Partial<Record<Key, Item[]>> {
  return items?.length ? ({ [key]: items } as Record<Key, Item[]>) : {};
}
