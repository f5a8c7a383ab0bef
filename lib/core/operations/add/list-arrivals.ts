import { memberName, pinnedName } from '../../inventory';
import { listed, type Arrival, type InventoryEdit, type ValueMap } from '../../model';
import { undoByHand } from '../shared/backout';
import type { Drafting } from '../shared/drafting';

/**
 * Kubespray's join labels existing members `etcd<position>`, whatever they are called. Among pinned
 * names a newcomer therefore needs one that can never be a position.
 */
function chosenMemberName(draft: Drafting, arrival: Arrival): string | undefined {
  const { cluster, initial } = draft;
  const mayChoose = arrival.roles.includes('etcd') && !arrival.vars.has('etcd_member_name');
  if (!mayChoose || cluster.settings.etcdDeployment === 'kubeadm') return undefined;

  const keptName = arrival.kept && pinnedName(initial, arrival.host);
  if (keptName && !/^etcd\d+$/.test(keptName)) return undefined;
  const amongPinned = cluster.roles.etcd.some((host) => pinnedName(cluster, host) !== undefined);
  if (!keptName && !amongPinned && cluster.settings.etcdDeployment !== 'docker') return undefined;

  const taken = new Set(cluster.roles.etcd.map((host) => memberName(cluster, host)));
  let name = `etcd-${arrival.host}`;
  while (taken.has(name)) name += '-new';
  draft.decide(
    `${arrival.host} joins etcd as ${name}: a name such as etcd2 could equal another member’s name or position, and then the member is added but cannot start.`,
  );
  return name;
}

function editsFor(draft: Drafting, arrival: Arrival): InventoryEdit[] {
  const { host, groups, position, kept } = arrival;
  const name = chosenMemberName(draft, arrival);
  const vars: ValueMap = name
    ? new Map([...arrival.vars, ['etcd_member_name', name]])
    : arrival.vars;
  const overrides: InventoryEdit[] = vars.size > 0 ? [{ op: 'set-host-vars', host, vars }] : [];

  if (draft.cluster.inventory.hosts.has(host)) {
    return [{ op: 'add-to-groups', host, groups, position }, ...overrides];
  }
  if (!kept) return [{ op: 'add-host', host, groups, position, vars }];
  const varsFiles = kept.files;
  return [{ op: 'add-host', host, groups, position, vars: kept.vars, varsFiles }, ...overrides];
}

export function listArrivals(draft: Drafting, arrivals: readonly Arrival[]): void {
  const hosts = arrivals.map(({ host }) => host);
  const allLast = arrivals.every(({ position }) => position === 'last');
  draft.edit(
    {
      task: 'list',
      about: hosts[0],
      title: `Add ${listed(hosts)} to the inventory`,
      why: `Kubespray installs what the inventory lists.${allLast ? ' New hosts go last: the first control plane and the first etcd host hold the cluster’s certificate authorities.' : ''}`,
      backout: undoByHand('Until a playbook has installed anything on them, revert the diff.'),
    },
    arrivals.flatMap((arrival) => editsFor(draft, arrival)),
  );
  draft.hasFreshFacts = false;
}
