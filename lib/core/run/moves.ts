// Who has really joined or left. Only a check proves it; a green recap does not.
import type { Plan, Step } from '../model/plan';
import type { Move, RunProgress, StepProgress } from '../model/run';
import { currentStep, FACTS, REMOVAL, runsPlaybook, touchedHosts } from './steps';

export interface KnownMove extends Omit<Move, 'happened'> {
  /** Null where only a look at the cluster can tell. */
  happened: boolean | null;
  /** The host is to join or leave etcd, and the member list decides. */
  isMember: boolean;
}
type Planned = Omit<KnownMove, 'happened'>;

function movesVoter({ timeline }: Plan, step: Step, { host, move }: Planned): boolean {
  return timeline.some(({ step: id, voters }, index) => {
    const [was, is] = [timeline[index - 1]?.voters.includes(host), voters.includes(host)];
    return id === step.id && was !== is && is === (move === 'join');
  });
}

function mayMove(plan: Plan, step: Step, planned: Planned, touched: Touched): boolean {
  if (step.kind !== 'playbook' && step.kind !== 'command') return false;
  const simulated = Object.values((planned.move === 'join' ? step.joins : step.leaves) ?? {});
  if (simulated.flat().includes(planned.host) || movesVoter(plan, step, planned)) return true;
  if (step.origin === 'author' && step.kind === 'command') return true;
  if (runsPlaybook(step, FACTS) || step.optional) return false;
  const removes = runsPlaybook(step, REMOVAL) || step.id.startsWith('delete-node:');
  if (planned.move === 'join')
    return step.kind === 'playbook' && !removes && touched(step, planned.host);
  return (
    removes && (step.origin === 'author' || step.command.split(/[^\w.-]+/).includes(planned.host))
  );
}

type Touched = (step: Step, host: string) => boolean;

function touchTest(): Touched {
  const sets = new Map<Step, Set<string>>();
  return (step, host) => {
    if (!sets.has(step)) sets.set(step, new Set(touchedHosts(step)));
    return sets.get(step)!.has(host);
  };
}

/** A rebuilt host is two machines: the steps up to its removal from the inventory are the old one's. */
function stepsAbout(
  plan: Plan,
  steps: readonly StepProgress[],
  { host, move }: Planned,
): StepProgress[] {
  const isRebuilt = plan.hosts.joining.includes(host) && plan.hosts.leaving.includes(host);
  const gap = steps.findIndex(
    ({ step, number }) =>
      step.kind === 'inventory' && number !== null && !step.groups.all?.includes(host),
  );
  if (!isRebuilt || gap < 0) return [...steps];
  return move === 'leave' ? steps.slice(0, gap) : steps.slice(gap);
}

/** What one check's output showed of the move; undefined where it says nothing about it. */
function sighting({ step, verdict }: StepProgress, planned: Planned): boolean | null | undefined {
  const { host, move, isMember } = planned;
  if (step.kind !== 'check' || !verdict || verdict.result.outcome === 'cannot-tell')
    return undefined;
  const { expectation } = step;
  const { outcome, differences } = verdict.result;
  if (isMember) {
    if (expectation.type !== 'etcd-members' || step.id.startsWith('members:events'))
      return undefined;
    const isListed = expectation.members.some((member) => member.host === host);
    return outcome === 'pass' ? isListed === (move === 'join') : null;
  }
  if (expectation.type !== 'nodes') return undefined;
  if (!(move === 'join' ? expectation.ready : expectation.absent).includes(host)) return undefined;
  if (outcome === 'pass') return true;
  if (move === 'leave' || differences.length === 0) return null;
  // A Node that is missing from a paste may only have been cut off.
  return differences.some(({ subject }) => subject === host) ? null : true;
}

function hasHappened(
  plan: Plan,
  progress: RunProgress,
  planned: Planned,
  touched: Touched,
): boolean | null {
  if (planned.move === 'join' && progress.deferred.includes(planned.host)) return false;
  const steps = stepsAbout(plan, progress.steps, planned);
  const now = currentStep(progress);
  // A person may have run the current step without saying so.
  const mayHaveRun = (one: StepProgress): boolean =>
    one.attempts > 0 || (one === now && !one.awaitsGo);
  const first = steps.findIndex(
    (one) => mayHaveRun(one) && mayMove(plan, one.step, planned, touched),
  );
  if (first < 0) return false;
  const sightings = steps.slice(first + 1).map((one) => sighting(one, planned));
  // A later failure is about the cluster's health: it does not undo what was proven.
  return sightings.includes(true) ? true : null;
}

export function plannedMoves({ hosts, topology, timeline }: Plan): Planned[] {
  const [before, after] = [
    timeline[0]?.voters ?? topology.before.etcd,
    timeline.at(-1)?.voters ?? topology.after.etcd,
  ];
  return [
    ...hosts.leaving.map((host) => ({
      host,
      move: 'leave' as const,
      isMember: before.includes(host),
    })),
    ...hosts.joining.map((host) => ({
      host,
      move: 'join' as const,
      isMember: after.includes(host),
    })),
  ];
}

export function movesSoFar(plan: Plan, progress: RunProgress): KnownMove[] {
  const touched = touchTest();
  return plannedMoves(plan).map((planned) => ({
    ...planned,
    happened: hasHappened(plan, progress, planned, touched),
  }));
}

/** Of a run that may close: every step is finished and every post-check has passed. */
export function completedMoves(plan: Plan, { deferred }: RunProgress): Move[] {
  return plannedMoves(plan).map(({ host, move }) => ({
    host,
    move,
    happened: move === 'leave' || !deferred.includes(host),
  }));
}

/** "18 joined, 2 deferred". */
export function outcomeText(
  moves: readonly Omit<KnownMove, 'isMember'>[],
  deferred: readonly string[],
): string {
  const wordFor = ({ host, move, happened }: (typeof moves)[number]): string => {
    if (happened === null) return 'unknown';
    if (move === 'leave') return happened ? 'removed' : 'not removed';
    if (happened) return 'joined';
    return deferred.includes(host) ? 'deferred' : 'not joined';
  };
  const words = moves.map(wordFor);
  const counts = ['joined', 'removed', 'deferred', 'not joined', 'not removed', 'unknown'].flatMap(
    (word) => {
      const count = words.filter((one) => one === word).length;
      return count > 0 ? [`${count} ${word}`] : [];
    },
  );
  return counts.join(', ') || 'No host joins or leaves';
}
