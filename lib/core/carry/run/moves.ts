// A join or a removal has happened when every fact of it has.
import {
  counted,
  groupBy,
  MEMBERSHIP_LABEL,
  noMovesText,
  presenceText,
  type Move,
  type MoveFact,
  type Plan,
  type RunProgress,
} from '../../model';
import { goalOf, startOf } from './facts';
import { isSettled, succeeded } from './steps';
import { wavesOf } from './waves';

export interface KnownMove extends Omit<Move, 'happened'> {
  /** Null where only a look at the cluster can tell. */
  happened: boolean | null;
  /** Some of it has happened, and some has not. */
  isPartial: boolean;
}

export function factsByMove(
  facts: readonly MoveFact[],
): (move: Omit<Move, 'happened'>) => MoveFact[] {
  const keyOf = ({ move, host }: Omit<Move, 'happened'>): string => `${move} ${host}`;
  const groups = groupBy(facts, keyOf);
  return (move) => groups.get(keyOf(move)) ?? [];
}

/** For a host that only the inventory gains or loses. */
function isEdited({ steps }: RunProgress, { host, move }: Omit<Move, 'happened'>): boolean {
  return steps.some(
    (one) =>
      one.step.kind === 'inventory' &&
      succeeded(one) &&
      one.step.groups.all?.includes(host) === (move === 'join'),
  );
}

export function movesOf(
  plan: Plan,
  progress: RunProgress,
  facts: readonly MoveFact[],
): KnownMove[] {
  const factsOf = factsByMove(facts);
  const planned = [
    ...plan.hosts.leaving.map((host) => ({ host, move: 'leave' as const })),
    ...plan.hosts.joining.map((host) => ({ host, move: 'join' as const })),
  ];
  return planned.map((move) => {
    const own = factsOf(move);
    if (own.length === 0) return { ...move, happened: isEdited(progress, move), isPartial: false };
    const isShort = own.some((fact) => fact.is !== null && fact.is !== goalOf(fact));
    const hasBegun = own.some((fact) => {
      if (fact.is === null) return false;
      // A dead host's Node is NotReady before any step.
      const isAsFound = fact.is === 'down' && plan.hosts.down.includes(fact.host);
      return fact.is !== startOf(plan, fact) && !isAsFound;
    });
    const isUnknown = own.some(({ is }) => is === null);
    if (isUnknown) return { ...move, happened: null, isPartial: false };
    return { ...move, happened: !isShort, isPartial: isShort && hasBegun };
  });
}

const OUTCOMES = [
  'joined',
  'removed',
  'deferred',
  'joined in part',
  'removed in part',
  'not joined',
  'not removed',
  'unknown',
] as const;
type Outcome = (typeof OUTCOMES)[number];

function outcomeOf(
  { host, move, happened, isPartial }: KnownMove,
  deferred: readonly string[],
): Outcome {
  const verb = move === 'join' ? 'joined' : 'removed';
  if (happened) return verb;
  if (isPartial) return `${verb} in part`;
  if (deferred.includes(host)) return 'deferred';
  return happened === null ? 'unknown' : `not ${verb}`;
}

interface HostsOfOutcome {
  outcome: string;
  hosts: string[];
}

function movedHosts(moves: readonly KnownMove[], deferred: readonly string[]): HostsOfOutcome[] {
  return OUTCOMES.map((outcome) => ({
    outcome,
    hosts: moves.filter((move) => outcomeOf(move, deferred) === outcome).map(({ host }) => host),
  })).filter(({ hosts }) => hosts.length > 0);
}

const WAVE_OUTCOME = { done: 'done', begun: 'half done', left: 'not begun' };

/** The hosts of each outcome that occurs: those that move, and those that stay and have a wave. */
export function hostsByOutcome(
  moves: readonly KnownMove[],
  progress: RunProgress,
): HostsOfOutcome[] {
  const moving = new Set(moves.map(({ host }) => host));
  const waves = wavesOf(progress);
  const staying = Object.entries(WAVE_OUTCOME).map(([state, outcome]) => {
    const hosts = waves.flatMap((wave) => (wave.state === state ? wave.hosts : []));
    return { outcome, hosts: [...new Set(hosts)].filter((host) => !moving.has(host)) };
  });
  return [
    ...movedHosts(moves, progress.deferred),
    ...staying.filter(({ hosts }) => hosts.length > 0),
  ];
}

/** "18 joined, 2 deferred", or "2 of 5 waves done". */
export function outcomeText(
  plan: Plan,
  moves: readonly KnownMove[],
  progress: RunProgress,
): string {
  const counts = movedHosts(moves, progress.deferred).map(
    ({ outcome, hosts }) => `${hosts.length} ${outcome}`,
  );
  if (counts.length > 0) return counts.join(', ');
  const waves = wavesOf(progress);
  if (waves.length > 0)
    return `${waves.filter(({ state }) => state === 'done').length} of ${counted(waves.length, 'wave')} done`;
  // An author's own steps may have moved a host unnoticed.
  if (plan.steps.every(({ origin }) => origin === 'author'))
    return noMovesText(plan).replace(/\.$/, '');
  return `${progress.steps.filter(isSettled).length} of ${counted(progress.steps.length, 'step')} done`;
}

/** "cp4: Node not listed". */
export function factText({ host, what, is }: MoveFact): string {
  return `${host}: ${MEMBERSHIP_LABEL[what]} ${is === null ? 'unknown' : presenceText(what, is)}`;
}
