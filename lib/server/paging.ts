import type { Page, PageQuery } from '@/lib/contract/common';
import { Refusal } from './errors';

/** `rows` were fetched with `take: limit + 1`: the extra row only tells that there is more. */
export function toPage<Row, Item>(
  rows: Row[],
  { limit }: PageQuery,
  keyOf: (row: Row) => string | number | bigint,
  present: (row: Row) => Item,
): Page<Item> {
  const shown = rows.slice(0, limit);
  const last = rows.length > limit ? shown.at(-1) : undefined;
  return {
    items: shown.map(present),
    nextCursor: last ? Buffer.from(String(keyOf(last))).toString('base64url') : null,
  };
}

function keyIn(cursor: string, shape: RegExp): string {
  const key = Buffer.from(cursor, 'base64url').toString();
  if (!shape.test(key)) throw new Refusal('bad-request', 'This cursor is not from this list.');
  return key;
}

/** The filter for a list in rising order of a text column. */
export function afterText({ cursor }: PageQuery): { gt: string } | undefined {
  return cursor ? { gt: keyIn(cursor, /^[^\0]+$/) } : undefined;
}

/** The filter for a list in falling order of a number column. */
export function belowNumber({ cursor }: PageQuery): { lt: number } | undefined {
  return cursor ? { lt: Number(keyIn(cursor, /^\d{1,9}$/)) } : undefined;
}
