import type { z } from 'zod';
import {
  draftSchema,
  type Draft,
  type draftOperationSchema,
  type draftStepSchema,
} from '@/lib/contract/draft';
import type { Change, Operation, StepEntry } from '@/lib/core/model/change';
import type { Json } from '@/lib/core/model/value';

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
  if ('replace' in operation) {
    return {
      key,
      type: 'replace',
      ...operation.replace,
      vars: variablesText(operation.replace.vars),
    };
  }
  const { groups = [], vars, ...rest } = operation.add;
  return { key, type: 'add', ...rest, groups: groups.join(', '), vars: variablesText(vars) };
}

function stepFields(entry: StepEntry, index: number): z.input<typeof draftStepSchema> {
  const key = `step-${index}`;
  if ('generated' in entry) return { key: entry.generated, type: 'generated', id: entry.generated };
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
export function fromChange({ title, unreachable, operations, steps }: Change): Draft {
  return draftSchema.parse({
    title,
    unreachable,
    window: { timeZone: 'UTC' },
    operations: operations?.map(operationFields),
    steps: steps?.map(stepFields),
  });
}
