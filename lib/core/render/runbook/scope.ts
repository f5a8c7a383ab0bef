import { foldHosts } from '../../inventory';
import { ROLE_LABEL, type MovingMachine, type Plan } from '../../model';
import type { Block, Section } from '../document';
import { hostListText } from '../labels';
import { facts, listOf, sectionOf, stepReference, tableOf } from '../parts';
import { interruptedHosts } from './risk';
import { topologyTable } from './topology';

const hostsText = (names: readonly string[]): string => hostListText(foldHosts(names));

// Past this, hosts that differ only in name and address share a row. The diffs list each one.
const MOST_ROWS = 25;

function addressText({ host, address, sshHost }: MovingMachine): string {
  const ssh = sshHost === address || sshHost === host ? '' : ` (SSH ${sshHost})`;
  return (address ?? 'not in the inventory') + ssh;
}

function alike(machines: readonly MovingMachine[]): MovingMachine[][] {
  const groups = new Map<string, MovingMachine[]>();
  for (const machine of machines) {
    const { host, move, roles, location } = machine;
    const key = [move, roles, location, machines.length > MOST_ROWS ? '' : host].join('\n');
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(machine);
  }
  return [...groups.values()];
}

function machineRow(machines: readonly MovingMachine[]): string[] {
  const [first, last] = [machines[0]!, machines.at(-1)!];
  return [
    hostsText(machines.map(({ host }) => host)),
    first.move === 'joins' ? 'Joins' : 'Leaves',
    first.roles.map((role) => ROLE_LABEL[role]).join(', '),
    first === last ? addressText(first) : `first ${addressText(first)}, last ${addressText(last)}`,
    first.location ?? 'not set',
  ];
}

function machineTable(machines: readonly MovingMachine[]): Block[] {
  const head = ['Host', 'Change', 'Roles', 'Address'];
  if (machines.some(({ location }) => location)) head.push('Rack or zone');
  const rows = alike(machines).map((group) => machineRow(group).slice(0, head.length));
  return tableOf(head, rows);
}

/** The hosts that stay, yet have a playbook or one of its delegated tasks run on them. */
function touchedIndirectly(plan: Plan): string | undefined {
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
  return sentences.filter(Boolean).join(' ') || undefined;
}

export function scopeSection(plan: Plan): Section[] {
  const edits = plan.steps.filter(({ kind }) => kind === 'inventory');
  const { machines = [], down } = plan.hosts;
  const interrupted = interruptedHosts(plan);
  return sectionOf('Scope', [
    ...machineTable(machines),
    ...topologyTable(plan),
    ...facts([
      ['Down', down.length > 0 ? hostsText(down) : undefined],
      ['Out of service', interrupted.length > 0 ? hostsText(interrupted) : undefined],
      ['Also touched', touchedIndirectly(plan)],
      ['Inventory diffs', edits.length > 0 ? `In ${stepReference(plan, edits)}` : undefined],
    ]),
    ...listOf('Why it is planned this way:', plan.decisions),
  ]);
}
