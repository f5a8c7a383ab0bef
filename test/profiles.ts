import { readInventory, selectInventory } from '@/lib/core/inventory';
import type { Inventory, Plan } from '@/lib/core/model';
import { buildPlan, buildPlanTo, parseChange } from '@/lib/core/plan';
import { clusterFiles, hosts, WORKERS } from './plans';

export const HOSTS = 'inventory/prod/hosts.ini';
export const IMAGE = 'quay.io/kubespray/kubespray:v2.30.0';

export const under = (folder: string, files: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

/** A repository with one cluster. `beside` is for the hosts file's folder, and `top` for its own. */
export function repositoryFiles({ profile, beside = {}, top = {}, ...layout } = {}) {
  const own = profile ? { 'quorate.yml': JSON.stringify(profile) } : {};
  return { ...under('inventory/prod', { ...clusterFiles(layout), ...own, ...beside }), ...top };
}

export function inventoryIn(files: Record<string, string>): Inventory {
  const raw = Object.entries(files).map(([path, text]) => ({ path, bytes: Buffer.from(text) }));
  return readInventory(selectInventory(raw, HOSTS));
}

export function requestIn(repository, change) {
  const asked = Array.isArray(change) ? { operations: change } : change;
  return {
    inventory: inventoryIn(repositoryFiles(repository)),
    tag: repository.tag ?? 'v2.30.0',
    inventoryPath: HOSTS,
    change: parseChange({ title: 'A change', ...asked }),
  };
}

export const planIn = (repository, change): Plan => buildPlan(requestIn(repository, change)).plan;

export function wayBetween(before, after, more = {}) {
  const [inventory, target] = [before, after].map((one) => inventoryIn(repositoryFiles(one)));
  const request = { inventory, target, tag: 'v2.30.0', inventoryPath: HOSTS, ...more };
  return { ...buildPlanTo(request), target };
}

/** A pasted procedure that lists w4 and then runs these lines. */
export const joinW4 = (...lines) => ({
  steps: [hosts({ workers: [...WORKERS, 'w4'] }), ...lines.map((run) => ({ run }))],
});

export const faultsIn = (change, repository = {}) =>
  planIn(repository, change)
    .findings.filter(({ rule, severity }) => severity !== 'note' && rule !== 'unproven-change')
    .map(({ rule, severity }) => `${severity} ${rule}`);

/** Host variables that give each member a name of its own. */
export const named = (names) =>
  Object.fromEntries(names.map((host) => [host, { etcd_member_name: `m-${host}` }]));
