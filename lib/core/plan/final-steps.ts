import { cached, diffInventories, inventoryChecksum, type Audience } from '../inventory';
import {
  groupBy,
  listed,
  type DraftStep,
  type Expectation,
  type HostsByRole,
  type Phase,
  type Step,
  type Trace,
  type TracedStep,
} from '../model';
import { commandLine, sh } from '../shell';
import { NOT_STATED } from './own-steps';

const eventsByStep = cached(({ events }: Trace) =>
  groupBy(events, (event) => ('role' in event ? event.step.id : undefined)),
);

function movesIn(
  { id }: DraftStep,
  trace: Trace,
  type: 'joined' | 'left',
): HostsByRole | undefined {
  const moves: HostsByRole = {};
  for (const event of eventsByStep(trace).get(id) ?? []) {
    if (event.type === type) (moves[event.role] ??= []).push(event.host);
  }
  return Object.keys(moves).length > 0 ? moves : undefined;
}

/** A step is a pre-check or a post-check by where it stands, whoever wrote it. */
function phaseOf(steps: readonly DraftStep[], index: number): Phase {
  const { kind, origin, phase } = steps[index]!;
  const changes = (step: DraftStep): boolean => step.kind !== 'check' && step.kind !== 'manual';
  const [first, last] = [steps.findIndex(changes), steps.findLastIndex(changes)];
  const byPlace = index < first ? 'pre-check' : index > last ? 'post-check' : 'change';
  if (origin === 'author') return kind === 'check' ? byPlace : 'change';
  return phase === byPlace || first < 0 ? phase : 'change';
}

function inWords(expectation: Expectation): string | undefined {
  if (expectation.type === 'etcd-members')
    return `Exactly ${listed(expectation.members.map(({ host }) => host))}.`;
  if (expectation.type !== 'nodes') return undefined;
  const { ready, absent } = expectation;
  const parts = [
    ...(ready.length > 0 ? [`${listed(ready)}: Ready.`] : []),
    ...(absent.length > 0 ? [`${listed(absent)}: not listed.`] : []),
  ];
  return parts.join(' ');
}

/** An author need not say how a drain is undone. */
function impliedUndo(
  draft: DraftStep,
  { commands }: TracedStep,
): Pick<Step, 'backout' | 'undo'> | undefined {
  if (draft.undo?.how !== 'unstated') return undefined;
  const changing = commands.filter(({ type }) => type !== 'read');
  const nodes = changing.map((one) => (one.type === 'drain' || one.type === 'cordon') && one.nodes);
  if (nodes.length === 0 || !nodes.every((names) => names !== false)) return undefined;
  const on = draft.where.on === 'hosts' ? draft.where.hosts[0] : undefined;
  const { text: command } = sh`kubectl uncordon ${nodes.flat()}`;
  const backout = `${on ? `On ${on}, run` : 'Run'} \`${command}\`.`;
  return { backout, undo: { how: 'command', command, on } };
}

function finalStep(draft: DraftStep, traced: TracedStep, trace: Trace, audience: Audience): Step {
  const { actions, effects, verifies, expectation } = traced;
  if (draft.kind === 'inventory') {
    const { before, after, edits, ...text } = draft;
    return {
      ...text,
      ...diffInventories(before, after, audience),
      groups: Object.fromEntries([...after.members].map(([group, hosts]) => [group, [...hosts]])),
      checksum: inventoryChecksum(after.source),
    };
  }
  if (draft.kind === 'manual') return { ...draft, actions };
  if (draft.kind === 'check') {
    const isImplied = expectation !== draft.expectation && draft.expected === NOT_STATED;
    const expected = (isImplied && inWords(expectation!)) || draft.expected;
    return { ...draft, effects, actions, verifies, expected, expectation: expectation! };
  }
  const simulated = {
    ...impliedUndo(draft, traced),
    actions,
    effects,
    joins: movesIn(draft, trace, 'joined'),
    leaves: movesIn(draft, trace, 'left'),
  };
  return draft.kind === 'playbook'
    ? { ...draft, ...simulated, command: commandLine(draft.argv) }
    : { ...draft, ...simulated };
}

/** The steps as they are stored and shown: with what they mean, and with no secret in a diff. */
export function finalSteps(drafts: readonly DraftStep[], trace: Trace, audience: Audience): Step[] {
  return drafts.map((draft, index) => ({
    ...finalStep(draft, trace.steps[index]!, trace, audience),
    phase: phaseOf(drafts, index),
  }));
}
