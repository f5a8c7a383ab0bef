import { quorumOf } from '../inventory';
import { hasCoreRole, listed, type DraftStep } from '../model';
import { join } from './add/join';
import {
  checkAdvertisedAddresses,
  checkEtcdServers,
  checkJoinEndpointsBefore,
  checkLeftovers,
  checkWorkerProxies,
} from './checks/control-plane';
import { checkController, checkRunningVersion } from './checks/controller';
import { checkEtcdAlarms, checkEtcdHealth, checkEtcdMembers } from './checks/etcd';
import { checkAllNodes } from './checks/nodes';
import { leave } from './remove/leave';
import { reorder } from './reorder/steps';
import { schedule } from './schedule';
import { undoByHand } from './shared/backout';
import { reconcile, whyEveryHost } from './shared/cluster-run';
import { Drafting, type PlannerInput } from './shared/drafting';
import { takeSnapshot } from './shared/etcd-commands';
import { refreshEtcdServers } from './shared/etcd-servers';
import { pinDockerNames } from './shared/first-host';
import { refreshProxies } from './shared/proxies';
import { describeRecovery } from './shared/recovery';
import {
  isUnsettled,
  leftTheCoreUnfinished,
  takeOverUnfinished,
  uncordon,
} from './shared/unfinished';

export interface PlannedSteps {
  steps: DraftStep[];
  decisions: string[];
}

/** Which parts of the cluster the change reaches. */
interface Reach {
  membership: boolean;
  controlPlanes: boolean;
  /** `cluster.yml` runs, which restarts etcd and may restart API servers. */
  fullRun: boolean;
  coreDepartures: string[];
}

function reachOf(draft: Drafting): Reach {
  const { intent, cluster, state } = draft;
  const moves = [...intent.arrivals, ...intent.departures];
  const memberRole = cluster.settings.etcdDeployment === 'kubeadm' ? 'control-plane' : 'etcd';
  const addsReflector = intent.arrivals.some(({ roles }) => roles.includes('calico-rr'));
  return {
    membership: moves.some(({ roles }) => roles.includes(memberRole)) || isUnsettled(draft, 'etcd'),
    controlPlanes:
      moves.some(({ roles }) => roles.includes('control-plane')) ||
      isUnsettled(draft, 'control-plane'),
    fullRun:
      moves.some(hasCoreRole) ||
      addsReflector ||
      intent.leaders.length > 0 ||
      leftTheCoreUnfinished(draft) ||
      state.paused,
    coreDepartures: [...intent.departures, ...state.former]
      .filter(hasCoreRole)
      .map(({ host }) => host),
  };
}

function prepare(draft: Drafting, reach: Reach): void {
  checkController(draft);
  checkRunningVersion(draft);
  checkAllNodes(draft);
  checkJoinEndpointsBefore(draft);
  checkAdvertisedAddresses(draft);
  if (reach.fullRun) {
    checkEtcdMembers(draft);
    checkEtcdHealth(draft);
    checkEtcdAlarms(draft);
  }

  draft.phase = 'change';
  if (reach.membership) takeSnapshot(draft);
  if (reach.fullRun) {
    draft.manual({
      task: 'pause-deployments',
      title: 'Pause deployments until the change is closed',
      why: 'etcd members and API servers restart during this change, and API calls can fail for a moment. Running pods are not affected.',
      expected: 'Pipelines, GitOps controllers and autoscalers are paused, and their owners know.',
      onFailure: 'Agree with the owners before going on.',
      backout: undoByHand('Resume them.'),
      estimatedMinutes: 5,
    });
  }
  const reorders = reach.coreDepartures.length + draft.intent.leaders.length > 0;
  if (reach.membership || reorders) pinDockerNames(draft);
}

function verify(draft: Drafting, reach: Reach): void {
  draft.phase = 'post-check';
  checkAllNodes(draft);
  if (reach.membership) {
    checkEtcdMembers(draft);
    checkEtcdHealth(draft);
  }
  const hasEtcdList = draft.cluster.settings.etcdDeployment !== 'kubeadm';
  if (hasEtcdList && (reach.membership || reach.controlPlanes)) {
    checkEtcdServers(draft, draft.upHosts(draft.controlPlanes));
  }
  if (reach.controlPlanes) checkWorkerProxies(draft);
  if (reach.coreDepartures.length > 0) checkLeftovers(draft);
  if (!reach.fullRun) return;

  const gone = reach.coreDepartures.filter((host) => !draft.cluster.inventory.hosts.has(host));
  const cleanUp = `Kubespray does not know where else ${listed(gone)} is named: update operators’ kubeconfigs, DNS, monitoring and backup jobs. `;
  draft.manual({
    task: 'resume',
    title: `${gone.length > 0 ? 'Clean up outside the cluster, and resume' : 'Resume'} deployments`,
    why: `${gone.length > 0 ? cleanUp : ''}Commit the edited inventory, and tell the owners that the change is over.`,
    expected: 'Deployments run again, and the inventory in version control is the one in use.',
    onFailure: 'Keep the change open.',
    estimatedMinutes: 5,
  });
}

/** Writes the steps for what was asked, safe or not. Only the rules judge. */
export function planSteps(input: PlannerInput): PlannedSteps {
  const draft = new Drafting(input);
  const waves = schedule(draft.cluster, draft.intent);
  const canRun = draft.controlPlanes.length > 0 && draft.members.length > 0;
  const hasWork = waves.length + draft.intent.leaders.length > 0 || input.state !== undefined;
  if (!hasWork || !canRun) return { steps: [], decisions: [] };

  if (draft.upHosts(draft.members).length < quorumOf(draft.members.length)) {
    describeRecovery(draft);
    return { steps: draft.steps, decisions: draft.decisions };
  }

  const reach = reachOf(draft);
  prepare(draft, reach);
  uncordon(draft);
  takeOverUnfinished(draft);
  for (const wave of waves) {
    if ('join' in wave) join(draft, wave.join);
    else leave(draft, wave.leave);
  }
  reorder(draft);
  if (!whyEveryHost(draft)) refreshProxies(draft);
  reconcile(draft);
  refreshEtcdServers(draft);
  verify(draft, reach);
  return { steps: draft.steps, decisions: draft.decisions };
}
