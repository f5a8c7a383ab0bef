// Holds what was seen against what the plan said. It reads the plan as plain JSON.
import { differ } from './cluster';
import type { Seen } from './seen';

export interface Promised {
  steps: {
    id: string;
    kind: string;
    effects?: { restarts: string[] };
    leaves?: { etcd?: string[] };
  }[];
  timeline: { step: string | null; voters: string[]; up: string[] }[];
}

export interface Timed {
  id: string;
  startedAt: number;
}

export interface Restart {
  step: string;
  host: string;
  program: string;
}

/** A restart may show only during the checks that follow its step, so checks take no blame. */
export function stepAt(plan: Promised, steps: Timed[], at: number): string {
  const isCheck = (id: string): boolean =>
    plan.steps.some((step) => step.id === id && step.kind === 'check');
  return steps.findLast(({ id, startedAt }) => startedAt <= at && !isCheck(id))?.id ?? 'before';
}

/** A removed member exits a moment before the others drop it, and systemd starts it again in vain. */
const leavesIn = (plan: Promised, step: string, host: string): boolean =>
  plan.steps.some(({ id, leaves }) => id === step && leaves?.etcd?.includes(host));

/** Until etcd first has a quorum, an API server keeps dying by itself. */
function firstQuorumAt(seen: Seen[]): number {
  const first = seen.find((one) => one.type === 'etcd' && one.up.length > one.voters.length / 2);
  return first?.at ?? 0;
}

/** A program that ran before a step, and that stopped in it and came back. */
export function restartsIn(plan: Promised, steps: Timed[], seen: Seen[]): Restart[] {
  const changes = seen.filter((one) => one.type === 'started' || one.type === 'stopped');
  return changes.flatMap(({ type, at, host, program }) => {
    const step = stepAt(plan, steps, at);
    const starts = changes.filter(
      (one) => one.type === 'started' && one.host === host && one.program === program,
    );
    const ranBefore = starts.length > 0 && stepAt(plan, steps, starts[0]!.at) !== step;
    const cameBack = starts.some((one) => one.at >= at && stepAt(plan, steps, one.at) === step);
    const isLeaving = leavesIn(plan, step, host) || step === `remove-member:events:${host}`;
    const isCrash = program === 'kube-apiserver' && at < firstQuorumAt(seen);
    const isRestart = type === 'stopped' && ranBefore && cameBack && !isLeaving && !isCrash;
    return isRestart ? [{ step, host, program }] : [];
  });
}

const WORDS: Record<string, string> = {
  etcd: 'etcd on',
  'etcd-events': 'the events etcd on',
  'kube-apiserver': 'the API server on',
  proxy: 'proxy on each',
  containerd: 'the container runtime on',
};

const POSSIBLY = /^possibly /;

function isPromised(promise: string, { host, program }: Omit<Restart, 'step'>): boolean {
  const isProgram =
    promise.startsWith('the machine of') ||
    (program === 'proxy' ? promise.includes(WORDS.proxy!) : promise.startsWith(WORDS[program]!));
  return isProgram && (promise.includes(' each ') || promise.split(/[ ,]+/).includes(host));
}

function restartComplaints(plan: Promised, steps: Timed[], seen: Seen[]): string[] {
  const restarts = restartsIn(plan, steps, seen);
  const starts = seen.filter((one) => one.type === 'started');
  return plan.steps.flatMap(({ id, effects }) => {
    const announced = effects?.restarts.map((one) => one.replace(POSSIBLY, '')) ?? [];
    const promises = effects?.restarts.filter((one) => !POSSIBLY.test(one)) ?? [];
    const happened = restarts.filter(({ step }) => step === id);
    const unannounced = happened
      .filter((restart) => !announced.some((promise) => isPromised(promise, restart)))
      .map(({ program, host }) => `${id} restarted ${program} on ${host} without saying so`);
    const started = starts.filter(({ at }) => stepAt(plan, steps, at) === id);
    const unkept = promises.flatMap((promise) =>
      starts
        .filter((one) => isPromised(promise, one) && !promise.includes(' each '))
        .filter(
          (one) => !started.some((own) => own.host === one.host && own.program === one.program),
        )
        .map(({ program, host }) => `${id} was to restart ${program} on ${host}, and did not`),
    );
    const idle = promises
      .filter((promise) => promise.includes(' each '))
      .filter((promise) => !started.some((one) => isPromised(promise, one)))
      .map((promise) => `${id} was to restart ${promise}, and did not`);
    return [...new Set([...unannounced, ...unkept, ...idle])];
  });
}

function withoutRepeats(voterLists: string[][]): string[] {
  const texts = voterLists.map((voters) => [...voters].sort().join('+'));
  return texts.filter((text, index) => text !== texts[index - 1]);
}

/** The step's own moments, and the state in which it starts. */
function momentsOf({ steps, timeline }: Promised, step: string): Promised['timeline'] {
  const place = (id: string | null): number => steps.findIndex((one) => one.id === id);
  const start = timeline.filter((moment) => place(moment.step) < place(step)).slice(-1);
  return [...start, ...timeline.filter((moment) => moment.step === step)];
}

function etcdComplaints(plan: Promised, steps: Timed[], seen: Seen[]): string[] {
  const states = seen.filter((one) => one.type === 'etcd');
  // Kubespray may take the hosts of one run in another order, so only the counts are in sequence.
  const counts = (lists: { voters: string[] }[]): string =>
    withoutRepeats(lists.map(({ voters }) => [`${voters.length}`])).join(' then ');
  const complaints = [
    differ('The member counts', [counts(states)], [counts(plan.timeline)]),
    differ('The last members', states.at(-1)?.voters ?? [], plan.timeline.at(-1)!.voters),
  ];
  for (const { at, voters, up } of states) {
    const step = stepAt(plan, steps, at);
    const moments = momentsOf(plan, step);
    const mostDown = Math.max(0, ...moments.map((one) => one.voters.length - one.up.length));
    const down = voters.filter((host) => !up.includes(host) && !leavesIn(plan, step, host));
    if (step !== 'before' && down.length > mostDown) {
      const counted = `${up.length} of ${voters.length} members were up`;
      complaints.push(`In ${step}, ${counted}, which the timeline does not show`);
    }
  }
  return [...new Set(complaints.filter((one) => one !== undefined))];
}

export function timelineComplaints(plan: Promised, steps: Timed[], seen: Seen[]): string[] {
  return [...restartComplaints(plan, steps, seen), ...etcdComplaints(plan, steps, seen)];
}

/** How long, in all, fewer members were up than a quorum needs. */
export function secondsWithoutQuorum(steps: Timed[], seen: Seen[]): number {
  const states = seen.filter((one) => one.type === 'etcd');
  const spans = states.map(({ at, voters, up }, index) => {
    const isLost = at >= steps[0]!.startedAt && up.length <= voters.length / 2;
    return isLost ? (states[index + 1]?.at ?? seen.at(-1)!.at) - at : 0;
  });
  return Math.round(spans.reduce((sum, span) => sum + span, 0) / 100) / 10;
}
