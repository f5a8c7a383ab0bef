import type { InventoryRule } from '../rule';
import { nodesWhere } from './alike-nodes';
import { connectsLocally } from './connection';
import { affected, whereSet } from './nodes';

export const localConnection: InventoryRule = {
  id: 'local-connection',
  title: 'At most one node is the Ansible controller',
  severity: 'block',
  firesWhen: 'More than one node has `ansible_connection=local`.',
  why: 'Every task for those hosts runs on the controller, so removing one of them wipes the controller.',
  fix: 'Keep `ansible_connection=local` only on the host that Ansible runs on.',
  checkInventory(view) {
    const local = nodesWhere(view, (host) => connectsLocally(view, host));
    if (local.length < 2) return [];
    const { who, hosts } = affected(view, local);
    return [
      {
        severity: 'block',
        message: `ansible_connection is local for ${who}, so all of their tasks would run on one machine, the controller.`,
        fix: 'Keep ansible_connection=local only on the host that Ansible runs on, and reach the others over SSH.',
        hosts,
        at: whereSet(view, local[1]!, 'ansible_connection'),
      },
    ];
  },
};
