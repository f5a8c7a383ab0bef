import { quorumOf } from '../inventory';
import { AS_LISTED, hasCoreRole, listed, type DraftStep } from '../model';
import { join } from './add/join';
import {
  checkAdvertisedAddresses,
  checkApiServer,
  checkEtcdServers,
  checkJoinEndpointsBefore,
  checkLeftovers,
  checkWorkerProxies,
} from './checks/control-plane';
import { checkController, checkRunningVersion } from './checks/controller';
import { checkEtcdAlarms, checkEtcdHealth, checkEtcdMembers } from './checks/etcd';
import { checkAllNodes } from './checks/nodes';
import { label } from './label/steps';
import { maintain } from './maintain/steps';
import { describeRecovery } from './recover/advice';
import { recover } from './recover/steps';
import { leave } from './remove/leave';
import { renew } from './renew/steps';
import { reorder } from './reorder/steps';
import { repair } from './repair/steps';
import { schedule, type Stage } from './schedule';
import { undoByHand } from './shared/backout';
import { reconcile, whyEveryHost } from './shared/cluster-run';
import { Drafting, type PlannerInput } from './shared/drafting';
import { takeSnapshot } from './shared/etcd-commands';
import { refreshEtcdServers } from './shared/etcd-servers';
import { pinDockerNames } from './shared/first-host';
import { refreshProxies } from './shared/proxies';
import {
  isUnsettled,
  leftTheCoreUnfinished,
  takeOverUnfinished,
  uncordonLeftovers,
} from './shared/unfinished';
import { inWave } from './shared/waves';
import { upgrade } from './upgrade/steps';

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
  /** A member goes down or restarts, or the members change. */
  etcd: boolean;
  usesAnsible: boolean;
}

function reachOf(draft: Drafting): Reach {
  const { intent, cluster, state } = draft;
  const moves = [...intent.arrivals, ...intent.departures];
  const memberRole = cluster.settings.etcdDeployment === 'kubeadm' ? 'control-plane' : 'etcd';
  const addsReflector = intent.arrivals.some(({ roles }) => roles.includes('calico-rr'));
  const fullRun =
    moves.some(hasCoreRole) ||
    addsReflector ||
    intent.leaders.length > 0 ||
    intent.upgrade?.includesCore === true ||
    leftTheCoreUnfinished(draft) ||
    state.paused;
  const maintained = intent.maintenance.flatMap(({ matched }) => matched);
  return {
    fullRun,
    etcd: fullRun || intent.repairs.length > 0 || maintained.some((host) => draft.isMember(host)),
    usesAnsible:
      fullRun ||
      moves.length + maintained.length + intent.labels.length > 0 ||
      intent.upgrade !== undefined,
    membership: moves.some(({ roles }) => roles.includes(memberRole)) || isUnsettled(draft, 'etcd'),
    controlPlanes:
      moves.some(({ roles }) => roles.includes('control-plane')) ||
      isUnsettled(draft, 'control-plane'),
    coreDepartures: [...intent.departures, ...state.former]
      .filter(hasCoreRole)
      .map(({ host }) => host),
  };
}

function checkBefore(draft: Drafting, reach: Reach): void {
  const { upgrade, renewals, repairs } = draft.intent;
  if (upgrade) {
    const running = upgrade.includesCore ? upgrade.from : upgrade.to;
    // After an upgrade that stopped half way, the control planes may differ.
    const isMixed =
      upgrade.includesCore &&
      draft.cluster.settings.kubeVersion === upgrade.to &&
      draft.state !== AS_LISTED;
    checkApiServer(draft, draft.kubectlHost, isMixed ? undefined : running);
  } else if (reach.usesAnsible) {
    checkRunningVersion(draft);
  }
  // A repair or a renewal may be what the API is waiting for.
  if (reach.usesAnsible || renewals.length + repairs.length === 0) checkAllNodes(draft);
  checkJoinEndpointsBefore(draft);
  checkAdvertisedAddresses(draft);
  if (!reach.etcd) return;
  checkEtcdMembers(draft);
  checkEtcdHealth(draft);
  if (reach.usesAnsible) checkEtcdAlarms(draft);
}

function prepare(draft: Drafting, reach: Reach): void {
  const { upgrade, repairs, recovery } = draft.intent;
  if (reach.usesAnsible) checkController(draft);
  if (recovery) recover(draft, recovery);
  else checkBefore(draft, reach);

  draft.phase = 'change';
  if (reach.membership || repairs.length > 0 || upgrade?.includesCore) takeSnapshot(draft);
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

function move(draft: Drafting, { leave: leaving, join: joining }: Stage): void {
  const work = (): void => {
    if (leaving) leave(draft, leaving);
    if (joining) join(draft, joining);
  };
  if (leaving && joining)
    inWave(
      draft,
      leaving.map(({ host }) => host),
      work,
    );
  else work();
}

/** Writes the steps for what was asked, safe or not. Only the rules judge. */
export function planSteps(input: PlannerInput): PlannedSteps {
  const draft = new Drafting(input);
  const { intent } = draft;
  const stages = schedule(draft);
  const canRun = draft.controlPlanes.length > 0 && draft.members.length > 0;
  const hasWork = stages.length + intent.summary.length > 0 || input.state !== undefined;
  if (!hasWork || !canRun) return { steps: [], decisions: [] };

  const voting = draft.upHosts(draft.members).filter((host) => !draft.ailing.has(host));
  if (voting.length < quorumOf(draft.members.length) && !intent.recovery) {
    describeRecovery(draft);
    return { steps: draft.steps, decisions: draft.decisions };
  }

  const reach = reachOf(draft);
  prepare(draft, reach);
  repair(draft);
  uncordonLeftovers(draft);
  takeOverUnfinished(draft);
  for (const stage of stages) move(draft, stage);
  reorder(draft);
  if (!whyEveryHost(draft)) refreshProxies(draft);
  reconcile(draft);
  refreshEtcdServers(draft);
  label(draft);
  renew(draft);
  maintain(draft);
  if (intent.upgrade) upgrade(draft, intent.upgrade);
  verify(draft, reach);
  return { steps: draft.steps, decisions: draft.decisions };
}
