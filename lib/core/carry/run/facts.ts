// Who is in the cluster, fact by fact. Only a check proves one; a green recap does not.
import {
  AS_LISTED,
  stateOf,
  type MoveFact,
  type Plan,
  type Presence,
  type RunProgress,
  type Step,
  type StepProgress,
} from '../../model';
import { mayHaveRun } from './steps';

export type PlannedFact = Pick<MoveFact, 'host' | 'move' | 'what'>;
type Standing = Pick<MoveFact, 'is' | 'basis'>;

export const factKey = ({ host, move, what }: PlannedFact): string => `${move} ${what} ${host}`;

export const goalOf = ({ move }: Pick<MoveFact, 'move'>): Presence =>
  move === 'join' ? 'up' : 'absent';

/** What the plan takes to be so before any step has run. */
export function startOf({ hosts, state = AS_LISTED }: Plan, fact: PlannedFact): Presence {
  const { host, move, what } = fact;
  const stated = stateOf(state, host)[what];
  if (move === 'leave') return stated ?? 'up';
  // What is stated of a host that is rebuilt is about the old machine.
  const isResumed = Object.hasOwn(state.hosts, host) && !hosts.leaving.includes(host);
  return isResumed ? (stated ?? 'up') : 'absent';
}

export function movedBy({ actions = [] }: Step): PlannedFact[] {
  return actions.flatMap((action) =>
    'what' in action
      ? action.hosts.map((host) => ({ host, move: action.type, what: action.what }))
      : [],
  );
}

function plannedFacts({ steps }: Plan): PlannedFact[] {
  return [...new Map(steps.flatMap(movedBy).map((fact) => [factKey(fact), fact])).values()];
}

/** What a check showed of each fact, with a person's reading of it counted as their word. */
function shownBy({ step, state, verdict }: StepProgress): (Standing & Omit<PlannedFact, 'move'>)[] {
  const taken = state === 'passed' || state === 'done' ? (step.verifies ?? []) : [];
  return [
    ...taken.map((fact) => ({
      ...fact,
      basis: state === 'done' ? ('stated' as const) : ('proven' as const),
    })),
    ...(verdict?.seen ?? []).map((fact) => ({ ...fact, basis: 'proven' as const })),
  ];
}

/** The newest look wins, until a step may have changed what it saw. */
export function factsSoFar(plan: Plan, progress: RunProgress): MoveFact[] {
  const facts = new Map<string, MoveFact>();
  // A rebuilt host is two machines. Checks are about the one whose move began last.
  const inQuestion = new Map<string, MoveFact>();
  for (const planned of plannedFacts(plan)) {
    const fact: MoveFact = { ...planned, is: startOf(plan, planned), basis: 'untouched' };
    facts.set(factKey(fact), fact);
    const subject = `${fact.what} ${fact.host}`;
    if (!inQuestion.has(subject)) inQuestion.set(subject, fact);
  }
  const doubt = (fact: MoveFact | undefined): void => {
    if (!fact) return;
    Object.assign(fact, { is: null, basis: 'unknown' });
    inQuestion.set(`${fact.what} ${fact.host}`, fact);
  };

  for (const one of progress.steps.filter((step) => mayHaveRun(progress, step))) {
    for (const action of one.step.actions ?? []) {
      if (action.type === 'unknown') [...inQuestion.values()].forEach(doubt);
      if (action.type === 'wipe')
        for (const host of action.hosts)
          doubt(facts.get(factKey({ host, move: 'leave', what: 'node' })));
    }
    for (const moved of movedBy(one.step)) doubt(facts.get(factKey(moved)));
    for (const { host, what, is, basis } of shownBy(one)) {
      const fact = inQuestion.get(`${what} ${host}`);
      // Before its move, a Node of that name is not the run's work.
      const counts = fact?.basis !== 'untouched' || one.step.phase === 'post-check';
      if (fact && counts) Object.assign(fact, { is, basis });
    }
  }
  return [...facts.values()];
}

/** Of a run that may close. What no check has shown rests on the word of whoever closes it. */
export function factsAtClose(plan: Plan, progress: RunProgress): MoveFact[] {
  return factsSoFar(plan, progress).map((fact) => {
    const is = progress.deferred.includes(fact.host) ? 'absent' : goalOf(fact);
    return fact.is === is ? fact : { ...fact, is, basis: 'stated' };
  });
}
