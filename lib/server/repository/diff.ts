import type { Diff } from '@/lib/contract/repository';
import { diffInventories, type Audience } from '@/lib/core/inventory';
import type { Inventory, Unmet } from '@/lib/core/model';

const MOST_LINES = 400;

export function shortDiff(before: Inventory, after: Inventory, audience: Audience): Diff {
  const diff = diffInventories(before, after, audience);
  const lines = diff.patch.split(/(?<=\n)/);
  if (lines.length <= MOST_LINES) return diff;
  const rest = `… and ${(lines.length - MOST_LINES).toLocaleString('en')} more lines\n`;
  return { patch: lines.slice(0, MOST_LINES).join('') + rest, masked: true };
}

/** The last reason of a refusal. It ends up in a CI log, which anyone may read. */
export function diffReason(before: Inventory, after: Inventory): Unmet {
  return { code: 'diff', cause: shortDiff(before, after, 'viewer').patch };
}
