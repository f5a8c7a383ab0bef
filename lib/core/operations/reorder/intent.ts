import { hasCoreRole, InputError } from '../../model';
import type { Situation, Wish } from '../operation';

export function wishOfReorder({ first }: { first: string }, { cluster, path }: Situation): Wish {
  if (hasCoreRole({ roles: cluster.rolesOf(first) }))
    return { leaders: [first], summary: [`Put ${first} first.`] };
  const cause = `${first} is no control plane or etcd host of the inventory, so its place decides nothing.`;
  throw new InputError({ cause, path });
}
