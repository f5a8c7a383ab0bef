import { cached, hostUnfolder } from '../../inventory';
import { does, hostsOfActions, runsPlaybook, type Plan, type Step } from '../../model';
import { CommandReader } from '../../simulate';

/** These playbooks visit every host to read it, and alter at most the one that leaves. */
function onlyVisits({ actions = [] }: Step): boolean {
  return actions.every((one) =>
    one.type === 'playbook'
      ? one.playbook === 'facts' || one.playbook === 'remove-node'
      : one.type !== 'unknown',
  );
}

type Unfold = (names: readonly string[]) => readonly string[];

/** The hosts on which it runs, where it may change them. */
function hostsWorkedOn(step: Step, unfold: Unfold): string[] {
  if (step.kind !== 'playbook' && step.kind !== 'command') return [];
  const touched = step.effects?.touches.names ?? [];
  if (step.kind === 'playbook') return onlyVisits(step) ? [] : [...unfold(touched)];
  // The planner only borrows a control plane to run kubectl on. An author's command may do anything.
  if (step.origin === 'planner' && !step.effects?.restarts.length) return [];
  return [...unfold(touched), ...(step.where.on === 'hosts' ? step.where.hosts : [])];
}

function hostsAlteredBy(step: Step, unfold: Unfold): string[] {
  const named = hostsOfActions(step, 'join', 'leave', 'drain', 'cordon', 'uncordon', 'wipe');
  const stopped = hostsOfActions(step, 'reboot', 'power-off');
  const marked = hostsOfActions(step, 'label', 'taint');
  return [...named, ...stopped, ...marked, ...hostsWorkedOn(step, unfold)];
}

/** The hosts that a plan adds, removes, drains, installs on or restarts something on. */
export const alteredHosts = cached(({ hosts, steps }: Plan): string[] => {
  const unfold = hostUnfolder();
  const bySteps = steps.flatMap((step) => hostsAlteredBy(step, unfold));
  return [...new Set([...hosts.joining, ...hosts.leaving, ...bySteps])];
});

/** What was not understood, and is not kept to some hosts, may reach any. */
function hasUnknownReach(step: Step): boolean {
  if (!does(step, 'unknown')) return false;
  if (hostsWorkedOn(step, (names) => names).length === 0) return true;
  if (step.kind !== 'command' || step.where.on !== 'controller') return false;
  return new CommandReader().read(step.command).some(({ type }) => type === 'unknown');
}

/** Of the documents that hold addresses, only a worker's own kubelet.conf is not the control plane's. */
function editsControlPlane(step: Step): boolean {
  const documents = step.actions?.flatMap((one) => (one.type === 'edit' ? one.document : [])) ?? [];
  const isOnNamedHosts = step.where.on === 'hosts' || (step.effects?.touches.count ?? 0) > 0;
  return documents.some((name) => name !== 'kubelet.conf' || !isOnNamedHosts);
}

export function altersControlPlane(plan: Plan): boolean {
  const { before, after } = plan.topology;
  const roles = ['control-plane', 'etcd'] as const;
  const core = new Set(roles.flatMap((role) => [...before[role], ...after[role]]));
  return (
    plan.timeline.length > 1 ||
    roles.some((role) => before[role].join() !== after[role].join()) ||
    alteredHosts(plan).some((host) => core.has(host)) ||
    plan.steps.some(
      (step) =>
        hasUnknownReach(step) || editsControlPlane(step) || does(step, 'move-leader', 'restore'),
    ) ||
    plan.steps.some((step) => runsPlaybook(step, 'upgrade'))
  );
}
