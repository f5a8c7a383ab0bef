import { hostUnfolder, quorumOf } from '../../inventory';
import {
  splitAssumptions,
  type Brief,
  type Moment,
  type Plan,
  type QuorumState,
} from '../../model';
import { alteredHosts } from './reach';

const UNKNOWN_RULES = ['evidence-missing', 'evidence-stale', 'unknown-command'];

function quorumState({ steps }: Plan, moment: Moment): QuorumState {
  const { label, voters, up, quorum, pause, tolerated } = moment;
  const index = steps.findIndex(({ id }) => id === moment.step);
  return {
    step: moment.step === null ? null : { id: moment.step, number: index + 1 },
    label,
    members: voters.length,
    up: up.length,
    needed: quorumOf(voters.length),
    quorum,
    pause,
    tolerated,
  };
}

/** An outage is worse than a pause, and a pause than any margin. */
function margin({ quorum, pause, tolerated }: Moment): number {
  if (quorum !== 'lost') return tolerated;
  return pause ? -1 : -2;
}

function quorumOfPlan(plan: Plan): Brief['quorum'] {
  const [first] = plan.timeline;
  if (!first || plan.timeline.every(({ voters }) => voters.length === 0)) return null;
  const worst = plan.timeline.reduce((low, one) => (margin(one) < margin(low) ? one : low));
  return {
    before: quorumState(plan, first),
    worst: quorumState(plan, worst),
    after: quorumState(plan, plan.timeline.at(-1)!),
  };
}

/** Each host once, under the most that happens to it. A rebuilt host both leaves and joins. */
function hostsOfPlan(plan: Plan): Brief['hosts'] {
  const { joining, leaving } = plan.hosts;
  const told = new Set([...joining, ...leaving]);
  // A long list is shown cut short, and these are the hosts to look for in it.
  const core = new Set([...plan.topology.before['control-plane'], ...plan.topology.before.etcd]);
  const untold = (hosts: string[]): string[] =>
    hosts
      .filter((host) => !told.has(host) && told.add(host))
      .sort((a, b) => Number(core.has(b)) - Number(core.has(a)));
  const effects = plan.steps.flatMap((step) => (step.kind === 'check' ? [] : (step.effects ?? [])));
  return {
    joining,
    leaving,
    altered: untold(alteredHosts(plan)),
    delegated: untold(effects.flatMap(({ delegates }) => delegates)),
    visited: untold(hostUnfolder()(effects.flatMap(({ touches }) => touches.names))),
  };
}

/** What a reviewer reads first. */
export function reviewBrief(plan: Plan): Brief {
  const unknowns = plan.findings.filter(({ rule }) => UNKNOWN_RULES.includes(rule));
  return {
    quorum: quorumOfPlan(plan),
    hosts: hostsOfPlan(plan),
    unknown: unknowns.map(({ message }) => message),
    ...splitAssumptions(plan.assumptions),
  };
}
