// How a change board would class the plan, worked out from its simulated trace.
import { quorumOf } from '../../inventory';
import { counted, hostsOfActions, listed, runsPlaybook, type Moment, type Plan } from '../../model';
import { movesMembers, stepNumber, stepReference, stepsThat } from '../parts';

const hasFinding = ({ findings }: Plan, id: string): boolean =>
  findings.some(({ rule }) => rule === id);

function leavingNodes({ hosts, topology: { before } }: Plan): string[] {
  const nodes = new Set([...before['control-plane'], ...before.worker, ...before['calico-rr']]);
  return hosts.leaving.filter((host) => nodes.has(host));
}

/** The hosts that are drained or restarted, and stay in the cluster. */
export function interruptedHosts({ steps, hosts }: Plan): string[] {
  const all = steps.flatMap((step) => [
    ...hostsOfActions(step, 'drain', 'reboot', 'power-off'),
    ...(runsPlaybook(step, 'upgrade') ? (step.wave?.hosts ?? []) : []),
  ]);
  const leaving = new Set(hosts.leaving);
  return [...new Set(all)].filter((host) => !leaving.has(host));
}

const restoresEtcd = (plan: Plan): boolean => stepsThat(plan, 'restore').length > 0;

function movesControlPlanes({ steps }: Plan): boolean {
  return steps.some(({ joins, leaves }) => joins?.['control-plane'] ?? leaves?.['control-plane']);
}

export function changeClass(plan: Plan): string {
  const { voters = [], up = [] } = plan.timeline[0] ?? {};
  if (restoresEtcd(plan)) return 'Emergency: etcd is restored';
  if (movesMembers(plan)) {
    return up.length < voters.length
      ? 'Emergency: etcd membership changes while a member is down'
      : 'Major: etcd membership changes';
  }
  if (movesControlPlanes(plan)) return 'Major: control planes change';
  if (hasFinding(plan, 'unknown-command')) return 'Unclassified: some steps could not be checked';
  return plan.timeline.length > 1
    ? 'Major: etcd or API servers restart'
    : 'Standard: etcd and the control planes are left running';
}

function worstMoment(plan: Plan): { moment: Moment; text: string } {
  const slack = ({ up, voters }: Moment): number => up.length - quorumOf(voters.length);
  const moment = plan.timeline.reduce((a, b) => (slack(b) < slack(a) ? b : a));
  const { step, label, up, voters, quorum, pause, tolerated } = moment;
  const when =
    step === null
      ? 'etcd is never weaker than at the start'
      : `etcd is weakest in step ${stepNumber(plan, step)} (${label})`;
  const count = `${up.length} of ${counted(voters.length, 'member')} up`;
  const doubt = quorum === 'unknown' ? ', if the members are healthy' : '';
  const outcome =
    quorum === 'lost'
      ? `no quorum${pause ? ' until it ends' : ''}`
      : `${counted(tolerated, 'failure')} tolerated${doubt}`;
  return { moment, text: `${when}: ${count}, ${outcome}.` };
}

export function risk(plan: Plan): string {
  const { moment, text } = worstMoment(plan);
  const reachesEtcd = plan.timeline.length > 1;
  if (plan.verdict === 'blocked') return `Unacceptable. ${text}`;
  if (hasFinding(plan, 'unknown-command')) return `Unknown. ${text}`;
  if (restoresEtcd(plan) || (reachesEtcd && moment.tolerated < 1)) return `High. ${text}`;
  const disrupts = reachesEtcd || interruptedHosts(plan).length > 0;
  return `${disrupts || plan.pointOfNoReturn !== null ? 'Medium' : 'Low'}. ${text}`;
}

export function userImpact(plan: Plan): string {
  const stalls = plan.steps.filter(({ id }) =>
    plan.timeline.some(({ step, pause }) => pause && step === id),
  );
  const leaving = leavingNodes(plan);
  const interrupted = interruptedHosts(plan);
  const impacts = [
    restoresEtcd(plan) && 'The API is down until etcd is restored, and recent writes may be lost.',
    stalls.length > 0 && `The API stalls for a moment in ${stepReference(plan, stalls)}.`,
    stalls.length === 0 && plan.timeline.length > 1 && 'API calls can fail during restarts.',
    leaving.length > 0 &&
      `Pods on ${listed(leaving)} are stopped, and their controllers move them.`,
    interrupted.length > 0 &&
      `Pods on ${listed(interrupted)} are stopped while their host is out of service.`,
    hasFinding(plan, 'local-data') && 'Local data is lost; see the findings.',
    hasFinding(plan, 'api-interruption') && 'Workers lose the API for a moment.',
    hasFinding(plan, 'proxy-restart') && 'The container runtime restarts on existing nodes.',
    hasFinding(plan, 'unknown-command') && 'The impact of the unchecked steps is not known.',
  ];
  return impacts.filter(Boolean).join(' ') || 'None expected for running workloads.';
}

export function worstCase(plan: Plan): string {
  const [snapshot] = stepsThat(plan, 'snapshot');
  if (restoresEtcd(plan)) return 'The restore fails, and the API stays down until one succeeds.';
  if (plan.timeline.length > 1) {
    const recovery = snapshot
      ? `the snapshot of ${stepReference(plan, [snapshot])}`
      : 'your last snapshot, as this plan takes none';
    return `etcd loses quorum, and the API is down until a member is revived or etcd is restored from ${recovery}. Running pods keep running.`;
  }
  if (hasFinding(plan, 'unknown-command')) return 'Not known: some steps could not be checked.';
  if (leavingNodes(plan).length > 0) {
    return 'Evicted pods find no room or lose local data, and the host is already wiped.';
  }
  if (interruptedHosts(plan).length > 0) {
    return 'A host does not come back, and its pods find no room elsewhere.';
  }
  return plan.hosts.joining.length > 0
    ? 'A new host fails to join, or takes pods that it cannot run, and has to be removed.'
    : 'A step fails, and the change is left half made until it is fixed or backed out.';
}
