import { findRelease, runView } from '@/lib/core/inventory';
import type { RunView } from '@/lib/core/model';
import type { InventoryRule, Report } from '@/lib/core/rules/rule';
import { inventoryFrom } from './inventory';

export const ENCRYPTED_FILE = '$ANSIBLE_VAULT;1.1;AES256\n61626364\n';
export const ENCRYPTED_VALUE = '!vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  61626364\n';

/** It ends in `[kube_node]`, so a test can append workers. It has no written `k8s_cluster`. */
export const SMALL_CLUSTER = `[kube_control_plane]
cp1 ip=192.0.2.11
[etcd]
cp1
[kube_node]
w1 ip=198.51.100.1
w2 ip=198.51.100.2
`;
export const CLUSTER_GROUP = '[k8s_cluster:children]\nkube_control_plane\nkube_node\n';

/** `hosts.ini` is the small cluster unless `files` has its own. */
export function viewOf(files: Record<string, string> = {}, tag = 'v2.30.0'): RunView {
  return runView(inventoryFrom({ 'hosts.ini': SMALL_CLUSTER, ...files }), findRelease(tag));
}

export function reportsOf(
  rule: InventoryRule,
  files: Record<string, string> = {},
  tag = 'v2.30.0',
): Report[] {
  const result = rule.checkInventory(viewOf(files, tag), findRelease(tag));
  return result === 'not-applicable' ? [] : result;
}
