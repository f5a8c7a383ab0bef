// Follow-up and backout changes. They are only drafts: the planner and the rules judge them afresh.
import {
  describeCluster,
  findRelease,
  mergeTables,
  ownTables,
  writtenGroup,
} from '../../inventory';
import {
  changesMembership,
  does,
  isPartial,
  ROLE_GROUP,
  runsPlaybook,
  valueToJson,
  type Change,
  type ClusterState,
  type DraftKind,
  type FormerHost,
  type Inventory,
  type Json,
  type Operation,
  type Step,
  type StepEntry,
  type StepProgress,
  type Topology,
} from '../../model';
import {
  listedTopology,
  remadeMembers,
  rolesIn,
  stateLeft,
  stepsThatRan,
  type EndedRun,
  type LeftState,
} from './ended';
import { finalOf, outcomeInventory, type RunInventories } from './outcome';
import { stepLabel, succeeded } from './steps';
import { recoveryStepsLeft, upkeepLeft } from './upkeep-left';
import { hasUpkeepToUndo, upkeepUndone } from './upkeep-undone';
import { afterOwed } from './waves';

const LONGEST_TITLE = 200;
const LONGEST_DESCRIPTION = 20_000;

/** What is still to be done with the hosts, in order to reach the plan's end or its start. */
interface Way {
  removals: string[];
  additions: string[];
  leaders: string[];
}

const goalOf = ({ plan }: EndedRun, kind: DraftKind): Topology =>
  kind === 'backout' ? plan.topology.before : plan.topology.after;

function leadersFor(
  run: EndedRun,
  kind: DraftKind,
  removals: string[],
  state: LeftState,
): string[] {
  const [goal, listed] = [goalOf(run, kind), listedTopology(run)];
  const leaders = (['etcd', 'control-plane'] as const).flatMap((role) => {
    const staying = listed[role].filter((host) => !removals.includes(host));
    const first = goal[role][0];
    if (first === undefined || !staying.includes(first) || run.plan.hosts.down.includes(first))
      return [];
    const isPassedOver =
      role === 'control-plane' && state.joinEndpoints.some((host) => staying.includes(host));
    return staying[0] !== first || isPassedOver ? [first] : [];
  });
  return [...new Set(leaders)];
}

function wayTo(run: EndedRun, kind: DraftKind, state: LeftState): Way {
  const { joining, leaving } = run.plan.hosts;
  const wanted = new Set(kind === 'backout' ? leaving : joining);
  const wantedMachine = kind === 'backout' ? 'old' : 'new';
  const [removals, additions]: [string[], string[]] = [[], []];
  for (const [host, { machine }] of run.occupants) {
    const isWhole = !isPartial(state.hosts[host] ?? {});
    const isRight = machine === wantedMachine && wanted.has(host);
    // A join can be taken up again. A removal has wiped what it reached, so that host starts afresh.
    const stays = isRight && (isWhole || machine === 'new');
    if (machine !== 'none' && !stays) removals.push(host);
    if (wanted.has(host) && !(stays && isWhole)) additions.push(host);
  }
  return { removals, additions, leaders: leadersFor(run, kind, removals, state) };
}

function addition(host: string, topology: Topology, inventory: Inventory): Operation {
  const roleGroups = [...Object.values(ROLE_GROUP), 'k8s_cluster'].map((group) =>
    writtenGroup(inventory, group),
  );
  const groups = inventory.hosts.get(host)?.groups.filter((group) => !roleGroups.includes(group));
  const own = mergeTables(ownTables(inventory, host));
  // The planner chooses a member's name from who is in the cluster then.
  own.delete('etcd_member_name');
  const vars = valueToJson(own) as Record<string, Json>;
  return { add: { host, roles: rolesIn(topology, host), groups, vars } };
}

/** The planner writes these again, around the team's own command. */
const TEAMS_TASKS = ['work', 'gate', 'before-wave', 'after-wave'];

const isOwn = ({ origin, kind, task = '' }: Step): boolean =>
  origin === 'author' && kind !== 'inventory' && !TEAMS_TASKS.includes(task);

/** The author's own steps that did not run, which the planner cannot write again. */
function ownStepsLeft({ progress }: EndedRun): StepProgress[] {
  return progress.steps.filter(
    (one) => isOwn(one.step) && !succeeded(one) && one.state !== 'skipped',
  );
}

/** The author's own steps that ran, and that say how they are undone. Newest first. */
function ownStepsToUndo({ progress }: EndedRun): StepProgress[] {
  return progress.steps
    .filter(({ step, attempts }) => attempts > 0 && isOwn(step))
    .filter(
      ({ step }) =>
        !changesMembership(step) && ['command', 'by-hand'].includes(step.undo?.how ?? ''),
    )
    .reverse();
}

function repeatEntries(step: Step): StepEntry[] {
  const title = step.title.slice(0, LONGEST_TITLE);
  const notes = {
    why: step.why,
    expected: step.expected,
    onFailure: step.onFailure,
    hold: step.hold,
  };
  const backout = step.undo?.how === 'by-hand' ? step.backout : undefined;
  if (!('command' in step)) return [{ manual: title, ...notes, backout }];
  const expect = step.kind === 'check' ? step.expectation : undefined;
  const entry = { run: step.command, title, expect, ...notes, backout };
  return step.where.on === 'hosts' ? step.where.hosts.map((on) => ({ ...entry, on })) : [entry];
}

function undoEntry({ title: undone, undo, backout }: Step): StepEntry {
  const title = `Undo: ${undone}`.slice(0, LONGEST_TITLE);
  return undo?.how === 'command'
    ? { run: undo.command, on: undo.on, title }
    : { manual: title, why: backout };
}

const hasMoves = ({ removals, additions, leaders }: Way): boolean =>
  removals.length + additions.length + leaders.length > 0;

const leftTheCore = ({ unannounced, former, joinEndpoints, paused }: LeftState): boolean =>
  paused || unannounced.length + former.length + joinEndpoints.length > 0;

/** Kubernetes has no downgrade, and etcd takes back neither a member's old data nor a restore. */
function isPastUndoing(run: EndedRun): boolean {
  const isFinal = ({ step }: StepProgress): boolean =>
    does(step, 'restore') || runsPlaybook(step, 'upgrade');
  return remadeMembers(run).size > 0 || stepsThatRan(run).some(isFinal);
}

export function draftKinds(run: EndedRun): DraftKind[] {
  const state = stateLeft(run);
  const hasRest = run.progress.status === 'abandoned' || hasMoves(wayTo(run, 'follow-up', state));
  const hasUndo =
    hasMoves(wayTo(run, 'backout', state)) ||
    leftTheCore(state) ||
    hasUpkeepToUndo(run) ||
    Object.keys(state.hosts).length + ownStepsToUndo(run).length > 0;
  return [
    ...(hasRest ? ['follow-up' as const] : []),
    ...(hasUndo && !isPastUndoing(run) ? ['backout' as const] : []),
  ];
}

/** With the addresses of those that left, unless a listed host has them now. */
function withAddresses(run: EndedRun, left: LeftState, inventories: RunInventories): ClusterState {
  const { kubespray, state } = run.plan;
  const release = findRelease(kubespray.tag, kubespray.treatedAs);
  const before = describeCluster(inventories.base, release);
  const now = describeCluster(outcomeInventory(run, inventories), release);
  const inUse = new Set(now.hosts.map((host) => `${host} ${now.machine(host).address}`));
  const gone = left.former.map((host): FormerHost => {
    const { address, bindAddress } = before.machine(host);
    return { host, roles: before.rolesOf(host), address, bindAddress };
  });
  const earlier = run.progress.status === 'closed' ? [] : (state?.former ?? []);
  const former = [...earlier, ...gone].filter(
    ({ host, address }) => !inUse.has(`${host} ${address}`),
  );
  const isKnown = (host: string): boolean =>
    now.rolesOf(host).length > 0 || former.some((one) => one.host === host);
  return { ...left, former, joinEndpoints: left.joinEndpoints.filter(isKnown) };
}

/** `label` names the change that ended, as in "CHG-7", and `asked` is what it asked for. */
export function nextChange(
  kind: DraftKind,
  label: string,
  run: EndedRun,
  inventories: RunInventories,
  asked: Pick<Change, 'operations' | 'waves'> = {},
): Change {
  const { plan, occupants } = run;
  const isBackout = kind === 'backout';
  const left = stateLeft(run);
  const way = wayTo(run, kind, left);
  const entries = isBackout ? inventories.base : finalOf(inventories);
  const { tag, treatedAs } = plan.kubespray.from ?? plan.kubespray;
  const before = describeCluster(inventories.base, findRelease(tag, treatedAs));
  const upkeep = (isBackout ? upkeepUndone : upkeepLeft)(run, asked.operations ?? [], before);
  const operations = [
    ...upkeep,
    ...way.removals.map((host) => ({ remove: { host } })),
    ...way.additions.map((host) => addition(host, goalOf(run, kind), entries)),
    ...way.leaders.map((first) => ({ reorder: { first } })),
  ];

  const own = isBackout ? ownStepsToUndo(run) : ownStepsLeft(run);
  const isPlanned = operations.length > 0 || leftTheCore(left) || own.length === 0;
  const unplanned = (isPlanned ? own : [])
    .filter(
      ({ step }) => step.kind !== 'check' && step.actions?.every(({ type }) => type === 'unknown'),
    )
    .map(
      (one) => `- ${stepLabel(one)}, ${one.step.title}${isBackout ? `: ${one.step.backout}` : ''}`,
    );
  const startsAfresh = way.additions.some((host) => occupants.get(host)?.machine !== 'new');
  const first = [afterOwed(run.progress) ?? [], isBackout ? [] : recoveryStepsLeft(run)].flat();
  const description = [
    `Drafted from the state in which ${label} ended.`,
    ...(first.length > 0
      ? [
          `First run these by hand, from ${label}’s runbook:`,
          ...first.map((one) => `- ${stepLabel(one)}, ${one.step.title}`),
        ]
      : []),
    ...(startsAfresh
      ? ['A host that a playbook has touched must be reimaged before it joins.']
      : []),
    ...(unplanned.length > 0
      ? [`Also ${isBackout ? 'undo' : 'do'} by hand, where it still applies:`, ...unplanned]
      : []),
  ];
  const steps = own.flatMap(({ step }) => (isBackout ? undoEntry(step) : repeatEntries(step)));
  return {
    title: `${isBackout ? 'Back out' : 'Follow up'} ${label}: ${plan.title}`.slice(
      0,
      LONGEST_TITLE,
    ),
    description: description.join('\n').slice(0, LONGEST_DESCRIPTION),
    unreachable: plan.hosts.down.filter(
      (host) => (occupants.get(host)?.machine ?? 'old') === 'old',
    ),
    state: withAddresses(run, left, inventories),
    ...(isPlanned ? { operations, ...(asked.waves && { waves: asked.waves }) } : { steps }),
  };
}
