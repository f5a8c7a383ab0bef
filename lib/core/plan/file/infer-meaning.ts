// The first plans of format 1 do not say what a step means. Only here is that read from ids and words.
import {
  hostsMovedBy,
  ROLES,
  type Expectation,
  type HostsByRole,
  type Membership,
  type Plan,
  type Playbook,
  type Step,
  type StepAction,
  type Undo,
  type Verified,
} from '../../model';

const PLAYBOOK_FILES: [RegExp, Playbook][] = [
  [/(^|\/)facts\.yml$/, 'facts'],
  [/(^|\/)cluster\.yml$/, 'cluster'],
  [/(^|\/)scale\.yml$/, 'scale'],
  [/(^|\/)upgrade[-_]cluster\.yml$/, 'upgrade'],
  [/(^|\/)remove[-_]node\.yml$/, 'remove-node'],
  [/(^|\/)reset\.yml$/, 'reset'],
];

const idParts = ({ id, origin }: Step): string[] =>
  origin === 'planner' ? id.split('~')[0]!.split(':') : [];

function undoOf({ kind, origin, backout }: Step): Undo {
  if (kind === 'check') return { how: 'none' };
  if (origin === 'author') return { how: backout === 'Not stated.' ? 'unstated' : 'by-hand' };
  const [, on, command] = /^On (\S+), run `([^`]+)`\.$/.exec(backout) ?? [];
  if (command) return { how: 'command', command, on };
  if (backout.startsWith('There is no undo')) return { how: 'impossible' };
  return { how: backout.startsWith('None') ? 'none' : 'by-hand' };
}

/** `joins` and `leaves` are optional, so the planner's own joins and removals are read as well. */
function movedByRole({ hosts, topology }: Plan, step: Step, type: 'join' | 'leave'): HostsByRole {
  const simulated = type === 'join' ? step.joins : step.leaves;
  const [task, first] = idParts(step);
  if (simulated || step.kind !== 'playbook' || task !== (type === 'join' ? 'join' : 'remove'))
    return simulated ?? {};
  const [moving, roles] =
    type === 'join' ? [hosts.joining, topology.after] : [hosts.leaving, topology.before];
  const named = new Set([first, ...step.command.split(/[^\w.-]+/)]);
  const holders = ROLES.map((role) => [
    role,
    moving.filter((host) => named.has(host) && roles[role].includes(host)),
  ]);
  return Object.fromEntries(holders);
}

function movesOf(plan: Plan, step: Step, type: 'join' | 'leave'): StepAction[] {
  const { timeline } = plan;
  const { etcd = [], ...others } = movedByRole(plan, step, type);
  // A kubeadm member has no etcd role, so only the timeline shows it.
  const voters = timeline.flatMap(({ step: id, voters: now }, index) => {
    const before = timeline[index - 1]?.voters ?? now;
    const [from, to] = type === 'join' ? [before, now] : [now, before];
    return id === step.id ? to.filter((host) => !from.includes(host)) : [];
  });
  const moved: [Membership, string[]][] = [
    ['member', [...etcd, ...voters]],
    ['node', Object.values(others).flat()],
  ];
  return moved
    .filter(([, hosts]) => hosts.length > 0)
    .map(([what, hosts]) => ({ type, what, hosts: [...new Set(hosts)] }));
}

function commandActions(plan: Plan, step: Extract<Step, { kind: 'command' }>): StepAction[] {
  const [task, about = '', host = ''] = idParts(step);
  if (task === undefined) return [{ type: 'unknown' }];
  if (task === 'snapshot' || task === 'move-leader') return [{ type: task }];
  if (task === 'delete-node') return [{ type: 'leave', what: 'node', hosts: [about] }];
  if (task === 'remove-member' && about === 'events')
    return [{ type: 'leave', what: 'eventsMember', hosts: [host] }];
  if (task !== 'drain') return [];
  const words = step.command.split(' ');
  const named = plan.hosts.leaving.filter((one) => one === about || words.includes(`node/${one}`));
  return [{ type: 'drain', hosts: named }];
}

function actionsOf(plan: Plan, step: Step): StepAction[] {
  const moves = [...movesOf(plan, step, 'leave'), ...movesOf(plan, step, 'join')];
  if (step.kind === 'command') return [...commandActions(plan, step), ...moves];
  if (step.kind !== 'playbook') return [];
  const playbooks = PLAYBOOK_FILES.filter(([file]) => step.argv.some((word) => file.test(word)));
  const [task, host = ''] = idParts(step);
  return [
    ...playbooks.map(([, playbook]): StepAction => ({ type: 'playbook', playbook })),
    ...(task === 'wipe' ? [{ type: 'wipe' as const, hosts: [host] }] : []),
    ...moves,
  ];
}

function verifiedBy(
  step: Extract<Step, { kind: 'check' }>,
  all: readonly StepAction[],
): Verified[] {
  const { expectation, command } = step;
  if (expectation.type === 'nodes') {
    return hostsMovedBy(all, 'node').flatMap((host): Verified[] => {
      const isReady = expectation.ready.includes(host);
      if (!isReady && !expectation.absent.includes(host)) return [];
      return [{ host, what: 'node', is: isReady ? 'up' : 'absent', as: host }];
    });
  }
  if (expectation.type !== 'etcd-members') return [];
  const what = command.includes(':2383') ? 'eventsMember' : 'member';
  return hostsMovedBy(all, what).map((host) => {
    const member = expectation.members.find((one) => one.host === host);
    return { host, what, is: member ? 'up' : 'absent', as: member?.address ?? null };
  });
}

/** What those plans allowed without saying so. */
function withAllowances({ hosts, steps }: Plan, expectation: Expectation): Expectation {
  if (expectation.type === 'nodes') {
    const mayBeCordoned = expectation.ready.filter((name) => !hosts.joining.includes(name));
    return { ...expectation, mayBeCordoned };
  }
  if (expectation.type !== 'etcd-health') return expectation;
  const members = steps.flatMap((step) =>
    step.kind === 'check' && step.expectation.type === 'etcd-members'
      ? step.expectation.members
      : [],
  );
  const down = hosts.down
    .filter((host) => !expectation.members.some((member) => member.host === host))
    .flatMap((host) => members.find((member) => member.host === host) ?? []);
  return { ...expectation, down };
}

export function inferMeaning(plan: Plan): Plan {
  if (plan.steps.every(({ undo }) => undo !== undefined)) return plan;
  const actions = plan.steps.map((step) => actionsOf(plan, step));
  const all = actions.flat();
  const steps = plan.steps.map((step, index): Step => {
    const meaning = { task: idParts(step)[0], undo: undoOf(step), actions: actions[index] };
    if (step.kind !== 'check') return { ...step, ...meaning };
    const expectation = withAllowances(plan, step.expectation);
    return { ...step, ...meaning, expectation, verifies: verifiedBy(step, all) };
  });
  return { ...plan, steps };
}
