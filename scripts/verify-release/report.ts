import { RELEASES } from '@/lib/core/inventory';
import type { VariableRecord } from '@/lib/core/inventory/releases/variable-record';
import { InputError } from '@/lib/core/model';
import type { Checkout } from './checkout';
import { compareRelease, compareValidations, compareVariables, PLACE_OF } from './differences';
import { readVariables } from './read-variables';

export interface Verification {
  holds: boolean;
  lines: string[];
}

/** A tag that is not recorded yet is compared with the newest one that is. */
export function verifyRelease(
  checkout: Checkout,
  tag: string,
  record: VariableRecord,
): Verification {
  if (checkout.read('playbooks/cluster.yml') === undefined) {
    throw new InputError({
      cause: 'That folder is not a Kubespray checkout: it has no playbooks/cluster.yml.',
    });
  }
  const release = RELEASES.find((each) => each.tag === tag) ?? RELEASES.at(-1)!;
  const variablesTag = record.tags.includes(tag) ? tag : record.tags.at(-1)!;
  const variables = readVariables(checkout);
  const comparisons = [
    ...compareRelease(checkout, release, variables),
    ...compareValidations(checkout, release),
    ...compareVariables(checkout, variablesTag, record, variables),
  ];
  const different = comparisons.filter(({ recorded, found }) => recorded !== found);
  const changed = different.filter(({ fact }) => !fact.startsWith(PLACE_OF));
  const moved = different.length - changed.length;

  const lines = changed.map(
    ({ fact, where, recorded, found }) =>
      `${fact}: recorded ${recorded}, found ${found} (${where})`,
  );
  if (moved > 0) lines.push(`Variables that only moved to another line: ${moved}.`);
  if (release.tag !== tag)
    lines.push(`${tag} is not in the catalogue, so it was compared with ${release.tag}.`);
  lines.push(
    `${tag}: ${comparisons.length - different.length} of ${comparisons.length} recorded facts hold.`,
  );
  return { holds: different.length === 0 && release.tag === tag, lines };
}
