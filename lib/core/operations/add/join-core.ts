// Control planes, etcd members and route reflectors join with cluster.yml.
import { booleanVar, isNode } from '../../inventory';
import { listed } from '../../model';
import { checkCertificateNames } from '../checks/control-plane';
import { checkEtcdHealth, checkEtcdMembers } from '../checks/etcd';
import { checkWrittenLabels } from '../checks/labels';
import { checkNodes } from '../checks/nodes';
import { addToBalancer } from '../shared/api-access';
import { undoByHand } from '../shared/backout';
import {
  downloadEtcd,
  runCluster,
  runEtcdRole,
  runPart,
  runsInParts,
  SAFE_TO_REPEAT,
} from '../shared/cluster-run';
import type { Drafting, PlaybookText } from '../shared/drafting';
import { addEventsMember } from '../shared/etcd-commands';
import type { RunOptions } from '../shared/playbook-runs';
import { refreshProxies } from '../shared/proxies';

interface Newcomers {
  hosts: string[];
  members: string[];
  controlPlanes: string[];
}

type Risk = Pick<PlaybookText, 'hold' | 'onFailure' | 'backout'>;

function riskOf({ hosts }: Newcomers, addsMember: boolean): Risk {
  return {
    hold: addsMember ? 'Every etcd member is healthy and the snapshot is off the host.' : undefined,
    onFailure: addsMember
      ? 'Read the member list first. If a new member is listed as unstarted, fix that host and run the same command again; change no other member meanwhile.'
      : 'Fix the task that failed and run the same command again.',
    backout: undoByHand(
      `Plan the removal of ${listed(hosts)} as a change of its own. Do not just revert the inventory: what has joined stays joined.`,
    ),
  };
}

function testPeerPorts(draft: Drafting, newcomer: string): void {
  const only = draft.members[0]!.host;
  draft.manual({
    task: 'etcd-ports',
    title: `Prove that ${only} and ${newcomer} reach each other on ports 2379 and 2380`,
    why: `${only} is the only member. Once ${newcomer} is added, nothing can be written until it starts, and the add cannot be undone without it.`,
    expected: `From ${newcomer} both ports on ${only} accept a connection. From ${only} both ports on ${newcomer} refuse at once; a time-out means a firewall.`,
    onFailure: 'Do not go on until the firewall is open in both directions.',
    estimatedMinutes: 5,
  });
}

/** What must come just before the etcd role joins them. Answers with the run's variables. */
function makeWayForMembers(draft: Drafting, { members }: Newcomers): RunOptions['vars'] {
  if (members.length === 0 || draft.cluster.settings.etcdDeployment === 'kubeadm') return {};
  if (draft.members.length === 1) testPeerPorts(draft, members[0]!);
  addEventsMember(draft, members[0]!);
  // etcd refuses a second add until the first newcomer has run for a few seconds.
  return members.length > 1 ? { etcd_retries: 10 } : {};
}

/** Some releases would choose by name, and the certificates' key would not reach a newcomer. */
function nameFirstControlPlane(draft: Drafting, { controlPlanes }: Newcomers): RunOptions['vars'] {
  const { release, roles } = draft.cluster;
  const first = roles['control-plane'].find((host) => !controlPlanes.includes(host));
  const goesByName = release.behaviour.firstControlPlane === 'first-listed-node';
  return goesByName && first && controlPlanes.length > 0 ? { first_kube_control_plane: first } : {};
}

function confirmMembers(draft: Drafting, { hosts, members }: Newcomers): void {
  draft.addMembers(members);
  for (const host of hosts) draft.partial.delete(host);
  if (members.length > 0) checkEtcdMembers(draft);
  checkEtcdHealth(draft);
}

function joinInOneRun(draft: Drafting, newcomers: Newcomers, reachesNodes: boolean): void {
  const { hosts, members } = newcomers;
  const vars = {
    ...makeWayForMembers(draft, newcomers),
    ...nameFirstControlPlane(draft, newcomers),
  };
  const text = {
    task: 'join',
    about: hosts[0],
    title: `Join ${listed(hosts)} with cluster.yml`,
    why: 'scale.yml joins only workers; control planes, etcd members and route reflectors need cluster.yml.',
    ...riskOf(newcomers, members.length > 0),
  };
  runCluster(draft, text, { reachesNodes, vars });
  confirmMembers(draft, newcomers);
}

function prepare(draft: Drafting, { hosts }: Newcomers): void {
  runPart(
    draft,
    {
      task: 'prepare',
      about: hosts[0],
      title: `Prepare ${listed(hosts)} with cluster.yml`,
      why: 'Checks and sets up the operating system. The cluster is not touched yet.',
      onFailure: SAFE_TO_REPEAT,
    },
    { only: hosts, tags: ['preinstall'] },
  );
}

function joinEtcd(draft: Drafting, newcomers: Newcomers): void {
  const { hosts, members } = newcomers;
  downloadEtcd(draft);
  const vars = makeWayForMembers(draft, newcomers);
  const text = {
    task: 'etcd',
    about: hosts[0],
    title:
      members.length > 0
        ? `Join ${listed(members)} to etcd with cluster.yml`
        : `Issue etcd certificates for ${listed(hosts)} with cluster.yml`,
    why: `Only the etcd role runs. It issues every certificate afresh${members.length > 0 ? ', and restarts each member' : ''}.`,
    ...riskOf(newcomers, members.length > 0),
  };
  runEtcdRole(draft, text, vars);
  confirmMembers(draft, newcomers);
}

/** The fewest tasks on the fewest hosts: first etcd, then the control planes. */
function joinInParts(draft: Drafting, newcomers: Newcomers): void {
  const { settings, roles, view } = draft.cluster;
  const isKubeadm = settings.etcdDeployment === 'kubeadm';
  const nodes = newcomers.hosts.filter((host) => isNode(draft.cluster, host));
  prepare(draft, newcomers);
  if (!isKubeadm) joinEtcd(draft, newcomers);
  draft.unapplied.add('control-plane');
  if (nodes.length === 0) return;

  // The add-ons are the cluster's, not a host's. Only Helm's program goes on each control plane.
  const hasHelm = booleanVar(view, nodes[0]!, 'helm_enabled') === true;
  const skipped = [...(isKubeadm ? [] : ['etcd']), ...(hasHelm ? [] : ['apps'])];
  const first = roles['control-plane'].find((host) => !nodes.includes(host))!;
  runPart(
    draft,
    {
      task: 'join',
      about: nodes[0],
      title: `Join ${listed(nodes)} with cluster.yml`,
      why: `scale.yml joins only workers. ${first} is in the limit because it hands over the certificates and the encryption key; no other host is touched.`,
      ...riskOf(newcomers, isKubeadm),
    },
    {
      only: [...new Set([first, ...nodes])],
      vars: nameFirstControlPlane(draft, newcomers),
      skipTags: skipped,
    },
  );
  if (!isKubeadm) return;
  draft.unapplied.delete('order');
  confirmMembers(draft, newcomers);
}

export function joinCore(draft: Drafting, hosts: string[]): void {
  const { cluster } = draft;
  const holding = (group: readonly string[]): string[] =>
    hosts.filter((host) => group.includes(host));
  const controlPlanes = holding(cluster.roles['control-plane']);
  const members = holding(cluster.etcdHosts).filter((host) => !draft.isMember(host));
  const newcomers = { hosts, members, controlPlanes };
  // Every node has to peer with a new route reflector.
  const hasReflector = holding(cluster.roles['calico-rr']).length > 0;
  if (hasReflector || !runsInParts(draft)) joinInOneRun(draft, newcomers, hasReflector);
  else joinInParts(draft, newcomers);

  for (const host of hosts) draft.partial.delete(host);
  draft.controlPlanes = [...draft.controlPlanes, ...controlPlanes.map(cluster.machine)];
  const nodes = hosts.filter((host) => isNode(cluster, host));
  checkNodes(draft, { ready: nodes });
  checkWrittenLabels(draft, nodes);
  // One refresh, after the last removal, serves the whole change.
  if (!draft.controlPlanes.some(({ host }) => draft.leaving.has(host))) refreshProxies(draft);
  for (const host of controlPlanes) checkCertificateNames(draft, host);
  addToBalancer(draft, controlPlanes);
}
