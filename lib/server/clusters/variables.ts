import type { Variable, VariableQuery } from '@/lib/contract/variables';
import { InputError } from '@/lib/core/model/problem';
import { findRelease } from '@/lib/core/releases';
import { explainVariable, listVariables, parseExtraVars } from '@/lib/core/variables';
import { inventoryRequest, loadCluster } from './inventories';

export async function getVariables(clusterId: string, query: VariableQuery): Promise<Variable[]> {
  const { inventory, tag, treatAs } = (await inventoryRequest(await loadCluster(clusterId)))
    .request;
  const release = findRelease(tag, treatAs);
  if (!query.name) return listVariables(inventory, release, query.host);
  const { vars, unreadable } = parseExtraVars(query.extra ? [query.extra] : []);
  if (unreadable.length > 0) throw new InputError({ cause: 'Write -e as name=value, or as JSON.' });
  return [explainVariable(inventory, release, query.host, query.name, vars)];
}
