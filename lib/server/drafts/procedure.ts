import type { User } from '@/lib/contract/accounts';
import type { Procedure, ProcedureChange, ProcedureCheck } from '@/lib/contract/procedure';
import { InputError, noMovesText, type ProcedureResult } from '@/lib/core/model';
import { checkProcedure } from '@/lib/core/plan';
import { loadCluster } from '../clusters/inventories';
import { clusterRequest } from '../clusters/request';
import { reveal } from './concealment';
import { fromChange } from './from-change';
import { drawn } from './planning';
import { concealedHostsFile, createChange } from './saving';

async function judge(clusterId: string, procedure: Procedure): Promise<ProcedureResult> {
  const cluster = await loadCluster(clusterId);
  const { request } = await clusterRequest(cluster);
  const { secrets } = await concealedHostsFile(cluster);
  return checkProcedure({
    ...request,
    inventoryPath: cluster.inventoryPath,
    unreachable: procedure.unreachable,
    parts: procedure.parts.map((part) =>
      'hosts' in part ? { hosts: reveal(part.hosts, secrets) } : part,
    ),
  });
}

/** The result's changes hold secrets, so only its plans go into the reply. */
export async function checkPasted(
  clusterId: string,
  procedure: Procedure,
): Promise<ProcedureCheck> {
  const { plan, marks, passedOver, suggestion, noSuggestionBecause } = await judge(
    clusterId,
    procedure,
  );
  return {
    ...drawn(plan),
    marks,
    passedOver,
    suggestion: suggestion?.plan ?? null,
    noSuggestionBecause: noSuggestionBecause ?? null,
  };
}

export async function changeFromPasted(
  user: User,
  clusterId: string,
  request: ProcedureChange,
  key?: string,
): Promise<string> {
  const result = await judge(clusterId, request);
  const change = request.from === 'procedure' ? result.change : result.suggestion?.change;
  if (!change) {
    throw new InputError({ cause: result.noSuggestionBecause ?? noMovesText(result.plan) });
  }
  return createChange(user, clusterId, fromChange(change), key);
}
