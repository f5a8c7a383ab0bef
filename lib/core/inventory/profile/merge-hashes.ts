// ansible.cfg's hash_behaviour = merge: a mapping adds to a weaker one, where it would replace it.
import type { Assignment, Value } from '../../model';

function merged(weaker: Value | undefined, stronger: Value): Value {
  if (!(weaker instanceof Map && stronger instanceof Map)) return stronger;
  const result = new Map(weaker);
  for (const [key, value] of stronger) result.set(key, merged(weaker.get(key), value));
  return result;
}

/** The winner gets the merged value. `doubt` says why that may not be Ansible's. */
export function mergeHashes(assignments: readonly Assignment[]): {
  assignments: readonly Assignment[];
  doubt?: string;
} {
  const winner = assignments.at(-1)!;
  const values = assignments.map(({ raw }) => raw);
  const lastOther = values.findLastIndex((value) => !(value instanceof Map));
  // Ansible merges within each layer first, so it matters where a mapping was interrupted.
  const isInterrupted = values.slice(0, lastOther + 1).some((value) => value instanceof Map);
  const mayBeMapping = assignments[lastOther]?.upstreamText === 'not-recorded';
  const doubt = 'hash_behaviour = merge joins it with a value that Quorate cannot follow';
  return {
    assignments: assignments.with(-1, { ...winner, raw: values.reduce(merged) }),
    ...((isInterrupted || mayBeMapping) && { doubt }),
  };
}
