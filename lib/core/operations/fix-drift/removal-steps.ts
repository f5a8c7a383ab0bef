import { etcdClustersOf, memberLabel, type Live } from '../../evidence';
import { unlistedMachine, type EtcdClusterName } from '../../inventory';
import type { EtcdMemberReport } from '../../model';
import { sh } from '../../shell';
import { checkEtcdHealth, checkEtcdMembers } from '../checks/etcd';
import { noUndo, undoByHand } from '../shared/backout';
import { onHosts, type Drafting } from '../shared/drafting';
import { takeSnapshot } from '../shared/etcd-commands';
import { etcdctl, kubectl } from '../shared/tools';

// The planner removes only hosts that are in the inventory; these steps remove what it forgot.

function confirmGone(draft: Drafting, machine: string): void {
  draft.manual({
    task: 'confirm-gone',
    title: `Make sure that ${machine} is meant to be gone`,
    why: 'The inventory does not list it. If it should, stop: import the inventory that does.',
    expected: 'The machine is off or wiped, or its owner agrees that it goes.',
    onFailure: 'Stop, and put the host back in the inventory.',
    estimatedMinutes: 5,
  });
}

interface Stray {
  which: EtcdClusterName;
  member: EtcdMemberReport;
}

/** The dead come first: etcd lets a healthy member go only while the rest keep a quorum. */
export function forgottenMembers(live: Live): Stray[] {
  const strays = etcdClustersOf(live).flatMap(({ which, members }) =>
    members.filter(({ host }) => host === null).map((member) => ({ which, member })),
  );
  const rank = ({ member }: Stray): number => (member.health === 'unhealthy' ? 0 : 1);
  return strays.toSorted((a, b) => rank(a) - rank(b));
}

function removeMember(draft: Drafting, { which, member }: Stray): void {
  const [id, peerUrl] = [member.id!, member.peerUrl!];
  const where = onHosts(draft.etcdHost);
  const client = etcdctl(draft.cluster, draft.etcdHost, which);
  draft.check(
    {
      task: 'member-id',
      title: `Check that ${id} is still the member at ${memberLabel(member)}`,
      where,
      why: 'The member is removed by its ID, which was read from earlier output.',
      expected: `One line, with ${peerUrl}.`,
      onFailure: 'Stop, and give a new member list.',
    },
    sh`${client} member list | grep -F ${id}`,
    { type: 'text', includes: [id, peerUrl], excludes: [] },
  );
  confirmGone(draft, `the machine at ${memberLabel(member)}`);
  draft.command(
    {
      task: 'remove-member',
      title: `Remove the member ${id} (${peerUrl})`,
      where,
      why: 'It counts towards quorum, and no playbook knows of it.',
      expected: '"Member … removed from cluster …".',
      onFailure: '"unhealthy cluster" means that another member is down: stop and repair it.',
      backout: noUndo('wipe the host and join it as a new member'),
      estimatedMinutes: 1,
    },
    sh`${client} member remove ${id}`,
  );
}

/** The checks expect the strays among the members, until each is removed. */
export function removeForgottenMembers(draft: Drafting, strays: readonly Stray[]): void {
  if (strays.length === 0) return;
  const listOf = (which: EtcdClusterName): 'members' | 'eventsMembers' =>
    which === 'main' ? 'members' : 'eventsMembers';
  const withStrays = (left: readonly Stray[], check: (draft: Drafting) => void): void => {
    const { members, eventsMembers } = draft;
    for (const { which, member } of left) {
      const address = memberLabel(member);
      draft[listOf(which)] = [...draft[listOf(which)], unlistedMachine(address, address)];
      if (member.health === 'unhealthy') draft.down.add(address);
      if (!member.started) draft.neverStarted.add(address);
    }
    check(draft);
    for (const { member } of left) draft.down.delete(memberLabel(member));
    Object.assign(draft, { members, eventsMembers });
  };
  withStrays(strays, checkEtcdHealth);
  takeSnapshot(draft);
  for (const [index, stray] of strays.entries()) {
    removeMember(draft, stray);
    withStrays(strays.slice(index + 1), checkEtcdMembers);
    withStrays(strays.slice(index + 1), checkEtcdHealth);
  }
}

export function deleteForgottenNode(draft: Drafting, name: string): void {
  const where = onHosts(draft.kubectlHost);
  const client = kubectl(draft.cluster, draft.kubectlHost);
  confirmGone(draft, `the machine of the Node ${name}`);
  draft.command(
    {
      task: 'delete-node',
      title: `Delete the Node ${name}`,
      where,
      why: 'Its pods are then recreated elsewhere, and its name and pod addresses are free again.',
      expected: 'A line ending in "deleted".',
      onFailure: 'Wait until the API answers, and run it again.',
      backout: undoByHand('Restart the kubelet on that machine: it registers the Node again.'),
      estimatedMinutes: 1,
    },
    sh`${client} delete ${`node/${name}`}`,
  );
  draft.check(
    {
      task: 'node-gone',
      title: `Check that ${name} is no longer a Node`,
      where,
      why: 'A kubelet that starts again brings its Node back.',
      expected: `The list of Nodes does not hold ${name}.`,
      onFailure: 'Stop the kubelet on that machine, and delete the Node again.',
    },
    sh`${client} get nodes -o wide`,
    { type: 'nodes', ready: [], absent: [name] },
  );
}
