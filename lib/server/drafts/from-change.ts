import type { z } from 'zod';
import {
  draftSchema,
  type Draft,
  type draftOperationSchema,
  type draftStepSchema,
} from '@/lib/contract/draft';
import type { Change, Json, Operation, StepEntry } from '@/lib/core/model';
import { ownStepIds } from './to-change';
import { wavesFields } from './waves';
import { windowFields } from './window';

/** JSON is YAML too, and reads back as exactly the same value. */
export function variablesText(vars: Record<string, Json> = {}): string {
  return Object.entries(vars)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`)
    .join('');
}

function operationFields(
  operation: Operation,
  index: number,
): z.input<typeof draftOperationSchema> {
  const key = `operation-${index}`;
  if ('remove' in operation) return { key, type: 'remove', ...operation.remove };
  if ('reorder' in operation) return { key, type: 'reorder', host: operation.reorder.first };
  if ('replace' in operation) {
    return {
      key,
      type: 'replace',
      ...operation.replace,
      vars: variablesText(operation.replace.vars),
    };
  }
  if ('maintain' in operation) return { key, type: 'maintain', ...operation.maintain };
  if ('repair' in operation) return { key, type: 'repair', ...operation.repair };
  if ('roles' in operation) return { key, type: 'roles', ...operation.roles };
  if ('upgrade' in operation) return { key, type: 'upgrade', ...operation.upgrade };
  if ('renew' in operation) return { key, type: 'renew', ...operation.renew };
  if ('recover' in operation) return { key, type: 'recover', ...operation.recover };
  if ('label' in operation) {
    const { hosts, labels = {}, taints = [] } = operation.label;
    const pairs = Object.entries(labels).map(([name, value]) =>
      value === null ? `${name}-` : `${name}=${value}`,
    );
    return { key, type: 'label', hosts, labels: pairs.join(', '), taints: taints.join(', ') };
  }
  const { groups = [], vars, ...rest } = operation.add;
  return { key, type: 'add', ...rest, groups: groups.join(', '), vars: variablesText(vars) };
}

function stepFields(entry: StepEntry, index: number): z.input<typeof draftStepSchema> {
  const key = `step-${index}`;
  if ('generated' in entry) {
    const { generated: id, ...edited } = entry;
    return { key: id, type: 'generated', id, ...edited };
  }
  if ('manual' in entry) {
    const { manual: title, ...notes } = entry;
    return { key, type: 'manual', title, notes };
  }
  if ('run' in entry) {
    const { run, on, title, expect, ...notes } = entry;
    return { key, type: 'run', run, on, title, expect, notes };
  }
  if ('hosts' in entry) return { key, type: 'hosts', ...entry };
  throw new Error('A step that names a file has no place in a draft.');
}

/** The editor's fields for a change that the core has made. */
export function fromChange(change: Change): Draft {
  const { window, operations, waves, steps, estimates = {}, ...same } = change;
  const draft = draftSchema.parse({
    ...same,
    window: windowFields(window),
    operations: operations?.map(operationFields),
    waves: wavesFields(waves),
    steps: steps?.map(stepFields),
  });
  const keys = new Map([...ownStepIds(draft)].map(([key, id]) => [id, key]));
  const minutes = Object.entries(estimates).map(([id, value]) => [keys.get(id) ?? id, value]);
  return { ...draft, estimates: Object.fromEntries(minutes) };
}
