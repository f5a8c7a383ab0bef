import type { MovingMachine, Plan } from '../../model/plan';
import { ROLE_GROUP, ROLE_LABEL, ROLES } from '../../model/roles';
import { foldHosts } from '../../text/host-list';
import type { Section } from '../document';
import { hostListText } from '../labels';
import { facts, listOf, stepReference, tableOf } from './parts';

const hostsText = (names: readonly string[]): string => hostListText(foldHosts(names));

function machineRow({ host, move, roles, address, sshHost, location }: MovingMachine): string[] {
  const ssh = sshHost === address || sshHost === host ? '' : ` (SSH ${sshHost})`;
  return [
    `\`${host}\``,
    move === 'joins' ? 'Joins' : 'Leaves',
    roles.map((role) => ROLE_LABEL[role]).join(', '),
    (address ?? 'not in the inventory') + ssh,
    location ?? 'not given',
  ];
}

/** The hosts that stay, yet have a playbook or one of its delegated tasks run on them. */
function touchedIndirectly(plan: Plan): string {
  const moving = new Set([...plan.hosts.joining, ...plan.hosts.leaving]);
  const runs = plan.steps.filter(({ kind }) => kind === 'playbook');
  const widest = Math.max(0, ...runs.map(({ effects }) => effects?.touches.count ?? 0));
  const wideRuns = runs.filter(({ effects }) => effects?.touches.count === widest);
  const delegates = new Set(runs.flatMap(({ effects }) => effects?.delegates ?? []));
  const staying = [...delegates].filter((host) => !moving.has(host));
  const [first] = wideRuns;
  const sentences = [
    first?.effects &&
      `The widest run (${stepReference(plan, [first])}) logs in to ${hostListText(first.effects.touches)}.`,
    staying.length > 0 && `Tasks are delegated to ${hostsText(staying)}.`,
  ];
  return sentences.filter(Boolean).join(' ') || 'None';
}

export function scopeSection(plan: Plan): Section {
  const { before, after } = plan.topology;
  const roles = ROLES.filter((role) => before[role].length + after[role].length > 0);
  const edits = plan.steps.filter(({ kind }) => kind === 'inventory');
  const { machines = [], down } = plan.hosts;
  return {
    heading: 'Scope',
    blocks: [
      ...tableOf(['Host', 'Change', 'Roles', 'Address', 'Rack or zone'], machines.map(machineRow)),
      ...tableOf(
        ['Group', 'Before', 'After'],
        roles.map((role) => [ROLE_GROUP[role], hostsText(before[role]), hostsText(after[role])]),
      ),
      facts([
        ['Down', down.length > 0 ? hostsText(down) : undefined],
        ['Also touched', touchedIndirectly(plan)],
        ['Inventory diffs', edits.length > 0 ? `In ${stepReference(plan, edits)}` : 'None'],
      ]),
      ...listOf('Why the plan is as it is:', plan.decisions),
    ],
  };
}
