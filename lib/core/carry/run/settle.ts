// Joins what a run shows with what a person says. A person's word wins: they can look.
import {
  agree,
  listed,
  type Move,
  type MoveFact,
  type Plan,
  type Presence,
  type StatedFact,
  type Unmet,
} from '../../model';
import { factKey, goalOf, startOf } from './facts';
import { factsByMove } from './moves';

export interface Stated {
  facts?: readonly StatedFact[];
  /** Stands for the facts of a whole join or removal. */
  moves?: readonly Move[];
}

function factsOfMove(plan: Plan, known: readonly MoveFact[], { happened }: Move): StatedFact[] {
  if (happened) return known.map((fact) => ({ ...fact, is: goalOf(fact) }));
  // That it has not happened whole does not unsay the part that a check has shown.
  const isShownWhole = known.every((fact) => fact.is === goalOf(fact));
  return known
    .filter(({ is }) => isShownWhole || is === null)
    .map((fact) => ({ ...fact, is: startOf(plan, fact) }));
}

const hostsOf = (facts: readonly { host: string }[]): string[] => [
  ...new Set(facts.map(({ host }) => host)),
];

export function settleFacts(
  plan: Plan,
  known: readonly MoveFact[],
  { facts: statedFacts = [], moves = [] }: Stated,
): { facts: MoveFact[]; unmet: Unmet[] } {
  const factsOf = factsByMove(known);
  const stated = [
    ...moves.flatMap((move) => factsOfMove(plan, factsOf(move), move)),
    ...statedFacts,
  ];
  const answers = new Map<string, Presence>(stated.map((fact) => [factKey(fact), fact.is]));
  const facts = known.map((fact): MoveFact => {
    const is = answers.get(factKey(fact)) ?? fact.is;
    return is === fact.is ? fact : { ...fact, is, basis: 'stated' };
  });

  const byKey = new Map(facts.map((fact) => [factKey(fact), fact]));
  const planned = { join: new Set(plan.hosts.joining), leave: new Set(plan.hosts.leaving) };
  const strays = hostsOf([
    ...moves.filter(({ host, move }) => !planned[move].has(host)),
    ...statedFacts.filter((fact) => !byKey.has(factKey(fact))),
  ]);
  const unknown = hostsOf(facts.filter(({ is }) => is === null));
  const isThere = (fact: MoveFact | undefined): boolean => fact?.is === 'up' || fact?.is === 'down';
  const twice = hostsOf(
    facts.filter(
      (fact) =>
        fact.move === 'join' &&
        isThere(fact) &&
        isThere(byKey.get(factKey({ ...fact, move: 'leave' }))),
    ),
  );
  const faults: [string, string[], string][] = [
    ['no-such-move', strays, `The plan does not move ${listed(strays)} in that way.`],
    [
      'unknown-outcome',
      unknown,
      `No check shows what became of ${listed(unknown)}. Look for ${agree(unknown, 'it', 'them')} in the cluster, and say what you see.`,
    ],
    ['impossible-outcome', twice, `${listed(twice)} cannot have joined again without having left.`],
  ];
  return {
    facts,
    unmet: faults
      .filter(([, hosts]) => hosts.length > 0)
      .map(([code, , cause]) => ({ code, cause })),
  };
}
