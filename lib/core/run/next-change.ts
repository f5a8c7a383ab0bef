// Follow-up and backout changes. They are only drafts: the planner and the rules judge them afresh.
import { writtenGroup } from '../cluster/groups';
import { mergeTables, ownTables } from '../inventory/host-variables';
import type { Change, Operation, StepEntry } from '../model/change';
import type { Inventory } from '../model/inventory';
import type { Plan, Step, Topology } from '../model/plan';
import { ROLE_GROUP, ROLES } from '../model/roles';
import type { DraftKind, Move, RunProgress, StepProgress } from '../model/run';
import { valueToJson, type Json } from '../model/value';
import { sh } from '../render/shell';
import { finalOf, type RunInventories } from './outcome';
import { changesMembership, FACTS, REMOVAL, runsPlaybook, stepLabel, succeeded } from './steps';

export interface EndedRun {
  plan: Plan;
  progress: RunProgress;
  moves: readonly Move[];
}

const LONGEST_TITLE = 200;
const LONGEST_DESCRIPTION = 20_000;

function addition(host: string, topology: Topology, inventory: Inventory): Operation {
  const roleGroups = [...Object.values(ROLE_GROUP), 'k8s_cluster'].map((group) =>
    writtenGroup(inventory, group),
  );
  const groups = inventory.hosts.get(host)?.groups.filter((group) => !roleGroups.includes(group));
  const own = mergeTables(ownTables(inventory, host));
  // The planner chooses a member's name from who is in the cluster then.
  own.delete('etcd_member_name');
  const roles = ROLES.filter((role) => topology[role].includes(host));
  return { add: { host, roles, groups, vars: valueToJson(own) as Record<string, Json> } };
}

function asEntries(step: Step): StepEntry[] {
  const title = step.title.slice(0, LONGEST_TITLE);
  if (step.kind === 'inventory') return [];
  if (step.kind === 'manual') return [{ manual: title }];
  const run = step.command;
  return step.where.on === 'hosts'
    ? step.where.hosts.map((on) => ({ run, on, title }))
    : [{ run, title }];
}

/** What was still to be done after the last join or removal, such as --etcd-servers. */
function stepsLeft({ plan, progress }: EndedRun): StepProgress[] {
  const isRemoval = (step: Step): boolean =>
    runsPlaybook(step, REMOVAL) || (step.kind === 'command' && changesMembership(plan, step));
  const start = progress.steps.findLastIndex(({ step }) => isRemoval(step)) + 1;
  return progress.steps
    .slice(start)
    .filter((one) => !succeeded(one) && one.state !== 'skipped' && one.step.kind !== 'inventory');
}

/** Steps that changed something other than membership, and say how to undo it. Newest first. */
function stepsToUndo({ plan, progress }: EndedRun): StepProgress[] {
  return progress.steps
    .filter(
      ({ step, attempts }) => attempts > 0 && (step.kind === 'command' || step.kind === 'manual'),
    )
    .filter(
      ({ step }) =>
        !changesMembership(plan, step) && !/^(None|Not stated|There is no undo)/.test(step.backout),
    )
    .reverse();
}

function undoEntry(one: StepProgress): StepEntry {
  const [, on, run] = /^On (\S+), run `([^`]+)`\.$/.exec(one.step.backout) ?? [];
  const title = `Undo: ${one.step.title}`;
  if (run) return { run, on, title: title.slice(0, LONGEST_TITLE) };
  return { manual: `${title}. ${one.step.backout}`.slice(0, LONGEST_TITLE) };
}

export function draftKinds(run: EndedRun): DraftKind[] {
  const isAbandoned = run.progress.status === 'abandoned';
  const hasRest =
    run.moves.some(({ happened }) => !happened) || (isAbandoned && stepsLeft(run).length > 0);
  const hasUndo = run.moves.some(({ happened }) => happened) || stepsToUndo(run).length > 0;
  return [...(hasRest ? ['follow-up' as const] : []), ...(hasUndo ? ['backout' as const] : [])];
}

function followUpSteps(run: EndedRun): StepEntry[] {
  const left = stepsLeft(run).map(({ step }) => step);
  const isLimited = left.some(
    (step) => step.kind === 'playbook' && step.command.includes('--limit'),
  );
  const facts = run.plan.steps.findLast((step) => runsPlaybook(step, FACTS));
  const gather = facts
    ? asEntries(facts)
    : [{ run: sh`ansible-playbook -i ${run.plan.inventory.path} -b playbooks/facts.yml`.text }];
  const needsFacts = isLimited && !left.some((step) => runsPlaybook(step, FACTS));
  return [...(needsFacts ? gather : []), ...left.flatMap(asEntries)];
}

/** `label` names the change that ended, as in "CHG-7". */
export function nextChange(
  kind: DraftKind,
  label: string,
  run: EndedRun,
  inventories: RunInventories,
): Change {
  const { plan, moves } = run;
  const isBackout = kind === 'backout';
  const [topology, inventory] = isBackout
    ? [plan.topology.before, inventories.base]
    : [plan.topology.after, finalOf(inventories)];
  const operations = moves
    .filter(({ happened }) => happened === isBackout)
    .map(({ host, move }) =>
      (move === 'join') === isBackout ? { remove: { host } } : addition(host, topology, inventory),
    );
  const gone = moves
    .filter(({ move, happened }) => move === 'leave' && happened)
    .map(({ host }) => host);

  const undo = stepsToUndo(run).map(
    (one) => `- ${stepLabel(one)}, ${one.step.title}: ${one.step.backout}`,
  );
  const description = [
    `Drafted from the state in which ${label} ended.`,
    ...(operations.some((one) => 'add' in one)
      ? ['A host that a playbook has touched must be reimaged before it joins.']
      : []),
    ...(isBackout && operations.length > 0 && undo.length > 0
      ? ['Also undo by hand, where it still applies:', ...undo]
      : []),
  ];
  const ownSteps = (): StepEntry[] =>
    isBackout ? stepsToUndo(run).map(undoEntry) : followUpSteps(run);
  return {
    title: `${isBackout ? 'Back out' : 'Follow up'} ${label}: ${plan.title}`.slice(
      0,
      LONGEST_TITLE,
    ),
    description: description.join('\n').slice(0, LONGEST_DESCRIPTION),
    unreachable: plan.hosts.down.filter((host) => !gone.includes(host)),
    ...(operations.length > 0 ? { operations } : { steps: ownSteps() }),
  };
}
