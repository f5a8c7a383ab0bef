import { writtenGroup } from '../../inventory';
import { listed, ROLE_GROUP } from '../../model';
import { repointJoinEndpoints } from '../shared/api-access';
import { undoByHand } from '../shared/backout';
import type { Drafting } from '../shared/drafting';
import { ORDERED_ROLES } from '../shared/first-host';

function moveToFront(draft: Drafting, host: string): void {
  const { roles, inventory } = draft.cluster;
  const groups = ORDERED_ROLES.filter((role) => roles[role].indexOf(host) > 0).map((role) =>
    writtenGroup(inventory, ROLE_GROUP[role]),
  );
  if (groups.length === 0) return;
  draft.edit(
    {
      task: 'reorder',
      about: host,
      title: `Move ${host} to the front of ${listed(groups)}`,
      why: 'Kubespray runs kubectl, etcdctl and certificate tasks on the first host of these groups.',
      backout: undoByHand('Revert the diff; if cluster.yml has run since, run it again.'),
    },
    groups.map((group) => ({ op: 'move-host', host, group, position: 'first' })),
  );
  draft.unapplied.add('order');
}

/** Later plans take it that joining hosts are sent to the first control plane, so that follows too. */
export function reorder(draft: Drafting): void {
  const { leaders } = draft.intent;
  if (leaders.length === 0) return;
  for (const host of leaders) moveToFront(draft, host);
  const order = draft.cluster.roles['control-plane'];
  draft.controlPlanes.sort((a, b) => order.indexOf(a.host) - order.indexOf(b.host));
  for (const host of [...draft.joinEndpoints]) repointJoinEndpoints(draft, host);
}
