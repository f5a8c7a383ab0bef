import { expandHostRange } from '../inventory';
import type { Plan, Step } from '../model/plan';

// These visit every host to read it, and alter at most the one that leaves.
const VISITING_PLAYBOOK = /(^|\/)(facts|remove[-_]node)\.yml$/;

function hostsAlteredBy(step: Step): string[] {
  if (step.kind !== 'playbook' && step.kind !== 'command') return [];
  const touched = step.effects?.touches.names.flatMap(expandHostRange) ?? [];
  if (step.kind === 'playbook') {
    return step.argv.some((word) => VISITING_PLAYBOOK.test(word)) ? [] : touched;
  }
  // The planner only borrows a control plane to run kubectl on. An author's command may do anything.
  if (step.origin === 'planner' && !step.effects?.restarts.length) return [];
  return [...touched, ...(step.where.on === 'hosts' ? step.where.hosts : [])];
}

/** The hosts that a plan adds, removes, installs on or restarts something on. */
export function alteredHosts({ hosts, steps }: Pick<Plan, 'hosts' | 'steps'>): string[] {
  return [...new Set([...hosts.joining, ...hosts.leaving, ...steps.flatMap(hostsAlteredBy)])];
}

/** A command that was not understood, and names no host, may reach any. */
function hasUnknownReach({ steps, findings }: Plan): boolean {
  const unknown = findings.filter(({ rule }) => rule === 'unknown-command').map(({ step }) => step);
  return steps.some((step) => unknown.includes(step.id) && hostsAlteredBy(step).length === 0);
}

export function altersControlPlane(plan: Plan): boolean {
  const { before, after } = plan.topology;
  const roles = ['control-plane', 'etcd'] as const;
  const core = new Set(roles.flatMap((role) => [...before[role], ...after[role]]));
  return (
    plan.timeline.length > 1 ||
    roles.some((role) => before[role].join() !== after[role].join()) ||
    alteredHosts(plan).some((host) => core.has(host)) ||
    hasUnknownReach(plan)
  );
}
