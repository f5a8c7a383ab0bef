import {
  clusterOfView,
  ETCD_PORTS,
  httpsUrl,
  isNode,
  lacksClusterGroup,
  lookUpMember,
  runView,
  type Lookup,
} from '../../inventory';
import { agree, listed, type Departure } from '../../model';
import { sh } from '../../shell';
import { checkEtcdHealth, checkEtcdMembers } from '../checks/etcd';
import { noUndo, undoByHand } from '../shared/backout';
import { onHosts, type Drafting } from '../shared/drafting';
import { removeMemberByHand } from '../shared/etcd-commands';
import { gatherFacts, runPlaybook } from '../shared/playbook-runs';
import { nodeReferences } from '../shared/service';
import { kubectl } from '../shared/tools';

export const NO_UNDO = noUndo('reimage the machine and join it as a new host');

export function fence(draft: Drafting, dead: readonly string[]): void {
  const hosts = dead.filter((host) => !draft.fenced.has(host));
  if (hosts.length === 0) return;
  for (const host of hosts) draft.fenced.add(host);
  draft.manual({
    task: 'fence',
    about: hosts[0],
    title: `Power off ${listed(hosts)}, and keep ${agree(hosts, 'it', 'them')} off`,
    why: 'A host that is down cannot be drained or wiped. If it came back, it would run its old pods and mount volumes that have moved. If only a service or a disk has failed, stop: that is a repair, not a removal.',
    expected: 'The hypervisor or management controller shows the machine off.',
    onFailure: 'Cut it off from the network and from its storage instead.',
    backout: undoByHand('Power it on again; until the removal it is still part of the cluster.'),
    estimatedMinutes: 5,
  });
}

/** Whether `remove-node.yml` would find the member, and the peer URL to hand it if it needs one. */
export function memberLookup(draft: Drafting, departure: Departure): Lookup & { peerUrl?: string } {
  const { cluster, members } = draft;
  const { host, down, node } = departure;
  const hasNode = isNode(cluster, host) && node !== 'absent';
  const removal = { host, members, hasFacts: !down, hasNode, targets: 1 };
  const lookup = lookUpMember(cluster, removal);
  const peerAddress = draft.peerAddressOf(host);
  if (lookup.found || peerAddress === null) return lookup;

  const peerUrl = httpsUrl(peerAddress, ETCD_PORTS.main.peer);
  const told = runView(cluster.inventory, cluster.release, new Map([['etcd_peer_url', peerUrl]]));
  const helps = lookUpMember(clusterOfView(told, cluster.release), removal).found;
  return helps ? { found: true, peerUrl } : lookup;
}

export function removeNode(
  draft: Drafting,
  hosts: readonly string[],
  { down, peerUrl }: { down: boolean; peerUrl?: string },
): void {
  const isMember = hosts.some((host) => draft.isMember(host));
  const removes = isMember ? 'Removes the etcd member' : 'Waits for volumes to detach';
  const why = down
    ? `${isMember ? 'Removes the etcd member and deletes' : 'Deletes'} the Node without logging in to the host. It still tries one drain, which may take six minutes to time out. The machine keeps its state, so wipe it before it is used again.`
    : `${removes}, wipes Kubernetes from the machine and deletes its Node. It does not ask for confirmation.`;
  runPlaybook(
    draft,
    {
      task: 'remove',
      about: hosts[0],
      title: `Remove ${listed(hosts)} with remove-node.yml`,
      why:
        why + (peerUrl ? ' The peer URL is given because Kubespray cannot work it out here.' : ''),
      hold: down
        ? `${listed(hosts)} ${agree(hosts, 'is', 'are')} powered off, and every check so far has passed.`
        : 'Every check so far has passed, and the evicted pods are running elsewhere.',
      expected: 'The recap shows failed=0. That alone proves nothing: the checks that follow do.',
      onFailure: isMember
        ? 'Read the member list before anything else. If the member is still there, run the same command again. If it is gone, do not: delete the Node with kubectl and reimage the machine.'
        : 'Fix the task that failed and run the same command again.',
      backout: NO_UNDO,
      minutesForHosts: draft.cluster.hosts.length * 0.02,
    },
    {
      playbooks: ['remove-node'],
      sparesDownHosts: down,
      vars: {
        node: hosts.join(','),
        skip_confirmation: true,
        ...(down && { reset_nodes: false, allow_ungraceful_removal: true }),
        ...(peerUrl && { etcd_peer_url: peerUrl }),
      },
    },
  );
}

function wipe(draft: Drafting, host: string): void {
  // The DNS part needs k8s_cluster, and has nothing to undo on a host outside it.
  const skipsDns = lacksClusterGroup(draft.cluster, (one) => one === host);
  runPlaybook(
    draft,
    {
      task: 'wipe',
      about: host,
      title: `Wipe ${host} with reset.yml`,
      why: 'Removes etcd and Kubernetes from the machine. Never run it without its --limit: that would destroy the cluster.',
      hold: `The command as pasted holds --limit=${host}, and the member list no longer shows ${host}.`,
      expected: `The recap lists ${host} and no other cluster host, with failed=0.`,
      onFailure: 'Power the machine off and reimage it; the cluster no longer needs it.',
      backout: NO_UNDO,
    },
    {
      playbooks: ['reset'],
      only: [host],
      vars: { reset_confirmation: 'yes' },
      skipTags: skipsDns ? ['resolvconf'] : [],
    },
  );
}

export function confirmMemberLeft(draft: Drafting, host: string): void {
  draft.members = draft.members.filter((member) => member.host !== host);
  checkEtcdMembers(draft);
  checkEtcdHealth(draft);
}

export function deleteNodes(draft: Drafting, hosts: readonly string[], why: string): void {
  const { kubectlHost, cluster } = draft;
  draft.command(
    {
      task: 'delete-node',
      about: hosts[0],
      title: `Delete the ${agree(hosts, 'Node', 'Nodes')} of ${listed(hosts)}`,
      where: onHosts(kubectlHost),
      why,
      expected: 'A line ending in "deleted".',
      onFailure: 'Wait a minute for the API to settle and run it again.',
      backout: NO_UNDO,
      estimatedMinutes: 1,
    },
    sh`${kubectl(cluster, kubectlHost)} delete ${nodeReferences(draft, hosts)}`,
  );
}

/** What `remove-node.yml` does, one command at a time. */
export function removeByHand(draft: Drafting, { host, down, node }: Departure): void {
  const { cluster } = draft;
  // reset.yml asserts the fact cache too, and facts are best gathered while the member is in place.
  if (!down) gatherFacts(draft);
  if (draft.isMember(host)) {
    removeMemberByHand(draft, host, 'main');
    confirmMemberLeft(draft, host);
  }
  if (!down) wipe(draft, host);
  if (!isNode(cluster, host) || node === 'absent') return;
  deleteNodes(draft, [host], 'Neither etcdctl nor reset.yml deletes the Node object.');
}
