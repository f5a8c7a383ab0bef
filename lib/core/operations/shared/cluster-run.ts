import { booleanVar, lacksClusterGroup, matchHosts, quorumOf, writtenGroup } from '../../inventory';
import { listed } from '../../model';
import { checkEtcdHealth } from '../checks/etcd';
import { nothingToUndo } from './backout';
import type { Drafting, PlaybookText } from './drafting';
import {
  coreGroups,
  gatherFacts,
  previewOnce,
  runPlaybook,
  type RunOptions,
} from './playbook-runs';

type Text = Omit<PlaybookText, 'estimatedMinutes' | 'expected'>;
type Part = Omit<RunOptions, 'playbooks'>;

export const SAFE_TO_REPEAT =
  'Fix the task that failed and run the same command again: it is safe to repeat.';

/** Why no run may leave the workers out, if none may. */
export function whyEveryHost(draft: Drafting): string | undefined {
  const { cluster, initial, intent, state } = draft;
  const { nodesUseEtcd, hasCilium, hardenedKubelet, localProxy, balancer } = cluster.settings;
  if (nodesUseEtcd) return 'this network plugin makes every node an etcd client';
  if (hardenedKubelet) return 'a hardened kubelet admits only the hosts that its unit lists';
  const firsts = [initial.roles.etcd[0], initial.roles['control-plane'][0], ...state.joinEndpoints];
  const going = [...intent.departures, ...state.former];
  if (intent.leaders.length === 0 && !going.some(({ host }) => firsts.includes(host)))
    return undefined;
  if (hasCilium)
    return 'with Cilium, a new first host has to issue every node’s etcd certificate, and the agents have to learn its address';
  const dialsFirst =
    !localProxy && !balancer && booleanVar(initial.view, firsts[1]!, 'calico_bpf_enabled');
  return dialsFirst ? 'in eBPF mode Calico dials the first control plane' : undefined;
}

/** Whether `cluster.yml` may be cut into parts, each on the few hosts that need it. */
export function runsInParts(draft: Drafting): boolean {
  const { settings, release, inventory } = draft.cluster;
  // With Docker, the etcd role takes its programs from an image that the rest of the run fetches.
  if (whyEveryHost(draft) || settings.usesDocker) return false;
  // In both cases a run knows only the control planes in its limit.
  const hasOldNames = writtenGroup(inventory, 'kube_control_plane') !== 'kube_control_plane';
  return !release.behaviour.limitHidesAddresses && !hasOldNames;
}

function withClusterGroup(draft: Drafting, only: string[]): string[] {
  const { inventory } = draft.cluster;
  const { hosts } = matchHosts(only.join(','), inventory.members);
  if (!lacksClusterGroup(draft.cluster, (host) => hosts.includes(host))) return only;
  draft.decide(
    'The inventory does not write k8s_cluster, and Kubespray fails in a run that reaches none of its hosts. So runs for etcd hosts take in the control planes too.',
  );
  return [...only, writtenGroup(inventory, 'kube_control_plane')];
}

/** Runs `cluster.yml`, or the part of it that the limit and the tags select. */
export function runPart(draft: Drafting, text: Text, part: Part): void {
  if (part.only || draft.down.size > 0) gatherFacts(draft);
  previewOnce(draft, { playbooks: ['cluster'], only: part.only && coreGroups(draft) });
  const expected = 'The recap shows failed=0 and unreachable=0 for every host.';
  const reached = part.only ? draft.members.length : draft.cluster.hosts.length;
  const minutesForHosts = reached * (part.tags ? 0.05 : 0.3);
  const only = part.only && withClusterGroup(draft, part.only);
  const options: RunOptions = { ...part, only, playbooks: ['cluster'] };
  runPlaybook(draft, { ...text, expected, minutesForHosts }, options);
  draft.hasFreshFacts = true;
}

/** Runs all of `cluster.yml`, on the etcd hosts and control planes alone where that is enough. */
export function runCluster(
  draft: Drafting,
  text: Text,
  { reachesNodes, vars }: { reachesNodes: boolean; vars?: RunOptions['vars'] },
): void {
  const reason = whyEveryHost(draft);
  if (reason) draft.decide(`cluster.yml runs whole and on every host, because ${reason}.`);
  const isEverywhere = reachesNodes || reason !== undefined;
  runPart(draft, text, { only: isEverywhere ? undefined : coreGroups(draft), vars });
  draft.unapplied.clear();
  if (!isEverywhere) return;
  draft.knownToProxies = draft.cluster.roles['control-plane'];
  draft.proxiesNameALeaver = false;
}

/** Whether Kubespray's own pace of restarts would lose a quorum that one at a time keeps. */
function restartsTooMany({ cluster }: Drafting): boolean {
  const count = cluster.roles.etcd.length;
  const atOnce = cluster.release.behaviour.throttlesEtcdRestarts ? Math.floor(count / 2) : count;
  return count - atOnce < quorumOf(count) && count - 1 >= quorumOf(count);
}

export function downloadEtcd(draft: Drafting): void {
  const { release, roles } = draft.cluster;
  const lacking = roles.etcd.filter((host) => !draft.hasEtcdDownload.has(host));
  if (!release.behaviour.installsEtcdBeforeDownload || lacking.length === 0) return;
  runPart(
    draft,
    {
      task: 'download-etcd',
      title: 'Download etcd on each etcd host with cluster.yml',
      why: `On ${release.tag} the etcd role installs etcd from a folder that it fills only afterwards, and that a reboot empties.`,
      onFailure: SAFE_TO_REPEAT,
    },
    { only: ['etcd'], tags: ['etcdctl'] },
  );
  for (const host of lacking) draft.hasEtcdDownload.add(host);
}

/** Runs the etcd role alone: it issues certificates, joins members, and restarts those whose peers change. */
export function runEtcdRole(draft: Drafting, text: Text, vars?: RunOptions['vars']): void {
  const isPaced = restartsTooMany(draft);
  const pace = isPaced
    ? ' With --forks=1 the members restart one at a time; Kubespray would restart enough at once to lose quorum.'
    : '';
  runPart(
    draft,
    { ...text, why: text.why + pace },
    { only: coreGroups(draft), vars, tags: ['etcd'], flags: isPaced ? ['--forks=1'] : [] },
  );
  draft.unapplied.delete('order');
  draft.unapplied.delete('etcd');
}

const REASONS = {
  order: 'the new first host',
  etcd: 'each member’s list of peers',
  'control-plane': 'each control plane’s kubeadm-config.yaml and certificate',
};

function reconcileText(draft: Drafting, task: string): Text {
  const reasons = [...draft.unapplied].map((item) => REASONS[item]);
  return {
    task,
    title: 'Apply the edited inventory with cluster.yml',
    why: `The other hosts do not follow the inventory by themselves. This run sets up ${listed(reasons)}.`,
    onFailure: SAFE_TO_REPEAT,
    backout: nothingToUndo('None: it only brings the hosts in line with the inventory.'),
  };
}

/** Brings the members and control planes in line with the inventory, after it has changed. */
export function reconcile(draft: Drafting): void {
  const { unapplied, cluster } = draft;
  if (unapplied.size === 0) return;
  if (!runsInParts(draft)) {
    runCluster(draft, reconcileText(draft, 'reconcile'), { reachesNodes: false });
    return checkEtcdHealth(draft);
  }

  const hasEtcdRole = cluster.settings.etcdDeployment !== 'kubeadm';
  const restartsEtcd = hasEtcdRole && (unapplied.has('etcd') || unapplied.has('order'));
  const isApart = restartsEtcd && restartsTooMany(draft);
  unapplied.add('control-plane');
  if (restartsEtcd) downloadEtcd(draft);
  if (isApart) {
    runEtcdRole(draft, {
      ...reconcileText(draft, 'reconcile-etcd'),
      title: 'Apply the edited inventory to etcd with cluster.yml',
      why: `This run sets up ${REASONS.etcd}.`,
    });
  }
  const tags = [
    ...(restartsEtcd && !isApart ? ['etcd'] : []),
    cluster.release.behaviour.controlPlaneTag,
    'client',
  ];
  runPart(draft, reconcileText(draft, 'reconcile'), {
    only: coreGroups(draft),
    tags,
    // Those tasks copy kubectl from a download folder that a reboot empties.
    skipTags: ['kubectl'],
  });
  unapplied.clear();
  if (restartsEtcd) checkEtcdHealth(draft);
}
