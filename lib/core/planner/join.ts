import { isNode } from '../cluster';
import { hasCoreRole, type Arrival } from '../model/intent';
import { agree, listed } from '../text/words';
import { addToBalancer } from './api-access';
import { checkCertificateNames } from './checks/control-plane';
import { checkEtcdHealth, checkEtcdMembers } from './checks/etcd';
import { checkNewHosts } from './checks/new-hosts';
import { checkNodes } from './checks/nodes';
import { reconcile, runCluster } from './cluster-run';
import type { Drafting } from './drafting';
import { putSurvivorFirst } from './first-host';
import { listArrivals } from './list-arrivals';
import { gatherFacts } from './playbook-runs';
import { scaleOut } from './scale-out';

// More workers than this get a canary and batches of their own instead of sharing a cluster.yml run.
const MOST_WORKERS_SHARING_A_RUN = 3;

const needsClusterRun = (arrival: Arrival): boolean =>
  hasCoreRole(arrival) || arrival.roles.includes('calico-rr');

function prepareMachines(draft: Drafting, arrivals: readonly Arrival[]): void {
  const reusing = arrivals.filter(
    ({ waitsFor }) => waitsFor?.reason === 'name' || waitsFor?.reason === 'address',
  );
  if (reusing.length > 0) {
    const hosts = reusing.map(({ host }) => host);
    draft.manual({
      id: `rebuild:${hosts[0]}`,
      title: `Bring up ${listed(hosts)} on a fresh image`,
      why: 'The name or address was in use until now. Reimage the machine or put the new one in its place: containers and etcd data can outlive a removal, and would rejoin with the old identity.',
      expected: 'The controller can log in over SSH, and the machine holds no Kubernetes state.',
      onFailure: 'Stop here: the cluster runs on without it.',
      backout: 'None needed.',
      estimatedMinutes: 20,
    });
  }
  listArrivals(draft, arrivals);
  checkNewHosts(draft, arrivals);
  if (arrivals.some(({ waitsFor }) => waitsFor?.reason === 'name'))
    gatherFacts(draft, { flush: true });
}

function testPeerPorts(draft: Drafting, newcomer: string): void {
  const only = draft.members[0]!.host;
  draft.manual({
    id: 'etcd-ports',
    title: `Prove that ${only} and ${newcomer} reach each other on ports 2379 and 2380`,
    why: `${only} is the only member. Once ${newcomer} is added, nothing can be written until it starts, and the add cannot be undone without it.`,
    expected: `From ${newcomer} both ports on ${only} accept a connection. From ${only} both ports on ${newcomer} refuse at once; a time-out means a firewall.`,
    onFailure: 'Do not go on until the firewall is open in both directions.',
    backout: 'None needed.',
    estimatedMinutes: 5,
  });
}

function joinWithClusterRun(draft: Drafting, arrivals: readonly Arrival[]): void {
  const { cluster } = draft;
  const hosts = arrivals.map(({ host }) => host);
  const members = hosts.filter((host) => cluster.etcdHosts.includes(host));
  const controlPlanes = hosts.filter((host) => cluster.roles['control-plane'].includes(host));
  const nodes = hosts.filter((host) => isNode(cluster, host));
  const joinsAsVoter = members.length > 0 && cluster.settings.etcdDeployment !== 'kubeadm';
  if (joinsAsVoter && draft.members.length === 1) testPeerPorts(draft, members[0]!);

  runCluster(
    draft,
    {
      id: `join:${hosts[0]}`,
      title: `Join ${listed(hosts)} with cluster.yml`,
      why: `scale.yml joins only workers; control planes, etcd members and route reflectors need cluster.yml.${controlPlanes.length > 0 ? ' It runs on every host so that each worker learns the new API server.' : ''}`,
      hold:
        members.length > 0
          ? 'Every etcd member is healthy and the snapshot is off the host.'
          : undefined,
      onFailure:
        members.length > 0
          ? 'Read the member list first. If a new member is listed as unstarted, mend that host and run the same command again; change no other member meanwhile.'
          : 'Fix the task that failed and run the same command again.',
      backout: `Plan the removal of ${listed(hosts)} as a change of its own. Do not just revert the inventory: what has joined stays joined.`,
    },
    {
      reachesNodes: nodes.length > 0,
      // etcd refuses a second add until the first newcomer has run for a few seconds.
      vars: joinsAsVoter && members.length > 1 ? { etcd_retries: 10 } : {},
    },
  );
  draft.members = [...draft.members, ...members.map((host) => cluster.machine(host))];
  draft.controlPlanes = [
    ...draft.controlPlanes,
    ...controlPlanes.map((host) => cluster.machine(host)),
  ];

  if (members.length > 0) checkEtcdMembers(draft);
  checkEtcdHealth(draft);
  checkNodes(draft, { ready: nodes });
  for (const host of controlPlanes) checkCertificateNames(draft, host);
  addToBalancer(draft, controlPlanes);
}

function explainOrder(draft: Drafting, arrivals: readonly Arrival[]): void {
  const hostsWaitingOn = (reason: string): string[] =>
    arrivals.flatMap(({ waitsFor }) => (waitsFor?.reason === reason ? [waitsFor.host] : []));
  const explanations = {
    down: 'a host that is down aborts every playbook, and etcd refuses a new member while one is dead',
    'member-gone': 'its etcd member is already gone, and cluster.yml would join it again',
    name: 'the replacement takes the same name',
    address: 'the replacement takes the same address',
    asked: 'the change asks for remove-first',
  };
  for (const [reason, because] of Object.entries(explanations)) {
    const hosts = hostsWaitingOn(reason);
    if (hosts.length === 0) continue;
    draft.decide(
      `${listed(hosts)} ${agree(hosts, 'is', 'are')} removed first, because ${because}.`,
    );
  }
  const replaced = arrivals.flatMap((one) => (one.replaces && !one.waitsFor ? [one.replaces] : []));
  if (replaced.length > 0) {
    draft.decide(
      `${listed(replaced)} ${agree(replaced, 'stays until its replacement has', 'stay until their replacements have')} joined, so the cluster is never short of a host.`,
    );
  }
}

export function join(draft: Drafting, arrivals: readonly Arrival[]): void {
  explainOrder(draft, arrivals);
  const workers = arrivals.filter((arrival) => !needsClusterRun(arrival));
  const hasCore = workers.length < arrivals.length;
  const shares = hasCore && workers.length <= MOST_WORKERS_SHARING_A_RUN;

  if (hasCore) {
    // The run that joins the newcomers applies the new order too, which saves a run later.
    putSurvivorFirst(draft, draft.leaving);
    const together = shares ? arrivals : arrivals.filter(needsClusterRun);
    prepareMachines(draft, together);
    joinWithClusterRun(draft, together);
  }
  if (workers.length > 0 && !shares) {
    reconcile(draft);
    prepareMachines(draft, workers);
    scaleOut(
      draft,
      workers.map(({ host }) => host),
    );
  }
}
