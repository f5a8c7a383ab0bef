import type { User } from '@/lib/contract/accounts';
import type { Variable, VariableQuery } from '@/lib/contract/variables';
import { explainVariable, findRelease, listVariables, parseExtraVars } from '@/lib/core/inventory';
import { InputError } from '@/lib/core/model';
import { audienceOf } from '../permissions';
import { inventoryRequest, loadCluster } from './inventories';

export async function getVariables(
  user: User,
  clusterId: string,
  query: VariableQuery,
): Promise<Variable[]> {
  const { inventory, tag, treatAs } = (await inventoryRequest(await loadCluster(clusterId)))
    .request;
  const release = findRelease(tag, treatAs);
  const audience = audienceOf(user, clusterId);
  if (!query.name) return listVariables(inventory, release, query.host, audience);
  const { vars, unreadable } = parseExtraVars(query.extra ? [query.extra] : []);
  if (unreadable.length > 0) throw new InputError({ cause: 'Write -e as name=value, or as JSON.' });
  return [explainVariable(inventory, release, query.host, query.name, vars, audience)];
}
