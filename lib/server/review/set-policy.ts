import type { User } from '@/lib/contract/accounts';
import type { PolicySave, SavedPolicy } from '@/lib/contract/policy';
import type { Policy } from '@/lib/core/model';
import { audit } from '../audit';
import { lockCluster } from '../clusters/inventories';
import { db } from '../db/client';
import { refuseOlderVersion } from '../versions';
import { getPolicy } from './policy';
import { recountApprovals } from './recount';

export function setPolicy(
  user: User,
  clusterId: string,
  { version, ...policy }: PolicySave,
): Promise<SavedPolicy> {
  return db().$transaction(async (tx) => {
    await lockCluster(tx, clusterId);
    const before = await getPolicy(clusterId, tx);
    refuseOlderVersion(version, before.version, 'the policy');
    const changed = (Object.keys(policy) as (keyof Policy)[])
      .filter((name) => policy[name] !== before[name])
      .map((name) => [name, `${before[name]} → ${policy[name]}`]);
    if (changed.length === 0) return before;

    const policyVersion = before.version + 1;
    await tx.cluster.update({ where: { id: clusterId }, data: { policyVersion } });
    await tx.clusterPolicy.upsert({
      where: { clusterId },
      create: { clusterId, ...policy },
      update: policy,
    });
    await audit(tx, user, 'policy.changed', { clusterId }, Object.fromEntries(changed));
    await recountApprovals(tx, user, clusterId);
    return { ...policy, version: policyVersion };
  });
}
