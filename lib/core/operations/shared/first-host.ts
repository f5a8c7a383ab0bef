import { pinnedName, positionalName, writtenGroup } from '../../inventory';
import { listed, ROLE_GROUP, type InventoryEdit } from '../../model';
import { undoByHand } from './backout';
import type { Drafting } from './drafting';

export const ORDERED_ROLES = ['control-plane', 'etcd'] as const;

/** Docker etcd is stopped by its member name, so a name must not move with the host's position. */
export function pinDockerNames(draft: Drafting): void {
  const { cluster } = draft;
  if (cluster.settings.etcdDeployment !== 'docker') return;
  const edits = cluster.roles.etcd.flatMap((host, index): InventoryEdit[] => {
    if (pinnedName(cluster, host) !== undefined) return [];
    const vars = new Map([
      ['etcd_member_name', draft.observed.get(host)?.name || positionalName(index)],
    ]);
    return [{ op: 'set-host-vars', host, vars }];
  });
  if (edits.length === 0) return;
  draft.edit(
    {
      task: 'pin-names',
      title: 'Pin the etcd members’ present names',
      why: `Default names follow the position in the group, which is about to change. With docker etcd the container carries that name, and a renamed service could not stop the old container. ${draft.observed.size > 0 ? '' : 'No member list has been seen, so the names are guessed. '}Compare them with the member list first.`,
      backout: undoByHand('Revert the diff.'),
    },
    edits,
  );
}

/**
 * Moves a surviving host to the front of each group that one of `leavingNow` leads. Kubespray
 * runs kubectl and etcdctl on the first hosts, and would wipe the one that it needs.
 */
export function putSurvivorFirst(draft: Drafting, leavingNow: ReadonlySet<string>): void {
  const moves = ORDERED_ROLES.flatMap((role) => {
    const [first, ...others] = draft.cluster.roles[role];
    if (first === undefined || !leavingNow.has(first)) return [];
    const usable = others.filter(
      (host) => !leavingNow.has(host) && !draft.down.has(host) && !draft.partial.has(host),
    );
    const survivor = usable.find((host) => !draft.leaving.has(host)) ?? usable[0];
    const group = writtenGroup(draft.cluster.inventory, ROLE_GROUP[role]);
    return survivor === undefined ? [] : [{ first, survivor, group }];
  });
  if (moves.length === 0) return;

  const survivors = listed([...new Set(moves.map((move) => move.survivor))]);
  const firsts = listed([...new Set(moves.map((move) => move.first))]);
  draft.edit(
    {
      task: 'reorder',
      about: moves[0]!.survivor,
      title: `Move ${survivors} to the front of ${listed(moves.map((move) => move.group))}`,
      why: `Kubespray runs kubectl, etcdctl and certificate tasks on the first host of these groups, so ${firsts} cannot be removed while it stands first.`,
      backout: undoByHand('Revert the diff; if cluster.yml has run since, run it again.'),
    },
    moves.map(({ survivor, group }) => ({
      op: 'move-host',
      host: survivor,
      group,
      position: 'first',
    })),
  );
  draft.unapplied.add('order');
}
