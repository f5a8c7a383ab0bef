import type { z } from 'zod';
import {
  changeSchema,
  InputError,
  listed,
  OPERATION_SCHEMAS,
  STEP_ENTRY_SCHEMAS,
  type Change,
  type Problem,
} from '../model';
import { refuseLargeChange } from './change-size';

type Path = (string | number)[];

const VARIANTS: Record<string, Record<string, z.ZodType>> = {
  operations: OPERATION_SCHEMAS,
  steps: STEP_ENTRY_SCHEMAS,
};

function valueAt(root: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (value, key) => (value as Record<string | number, unknown> | undefined)?.[key],
    root,
  );
}

/** `operations[0].add.host`, counted as in the file's own lists. */
function describePath(path: Path): string {
  const parts = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
  return parts.join('').slice(1) || 'the change';
}

function causeOf(issue: z.core.$ZodIssue, value: unknown): string {
  switch (issue.code) {
    case 'unrecognized_keys':
      return `${listed(issue.keys)} is not a field here`;
    case 'invalid_value':
      return `${JSON.stringify(value)} is not one of ${issue.values.join(', ')}`;
    case 'invalid_key':
    case 'invalid_union':
      return (
        (issue.code === 'invalid_key' ? issue.issues : issue.errors.flat())[0]?.message ??
        issue.message
      );
    case 'invalid_type': {
      if (value === undefined || value === null) return 'it is missing';
      const names: Record<string, string> = {
        array: 'a list',
        string: 'text (quote it)',
        object: 'a mapping',
        record: 'a mapping',
      };
      return `it must be ${names[issue.expected] ?? `a ${issue.expected}`}`;
    }
    default:
      return issue.message;
  }
}

function problemsOf(issues: readonly z.core.$ZodIssue[], root: unknown, base: Path): Problem[] {
  return issues.flatMap((issue) => {
    const path = [...base, ...(issue.path as Path)];
    const value = valueAt(root, path);
    const variants = path.length === 2 && base.length === 0 ? VARIANTS[path[0]!] : undefined;
    if (variants && issue.code === 'invalid_union') {
      // Say what is wrong with the kind that was meant, not with every kind that it is not.
      const kind = Object.keys(variants).find((name) => valueAt(value, [name]) !== undefined);
      if (kind) return problemsOf(variants[kind]!.safeParse(value).error?.issues ?? [], root, path);
      const cause = `${describePath(path)}: it must hold one of ${Object.keys(variants).join(', ')}`;
      return [{ cause, path }];
    }
    const at = issue.code === 'unrecognized_keys' ? [...path, issue.keys[0]!] : path;
    return [{ cause: `${describePath(path)}: ${causeOf(issue, value)}`, path: at }];
  });
}

function windowProblems({ window }: Change): Problem[] {
  if (!window) return [];
  try {
    new Intl.DateTimeFormat('en', { timeZone: window.timeZone });
  } catch {
    const cause = `window.timeZone: ${JSON.stringify(window.timeZone)} is not a time zone such as Europe/Berlin`;
    return [{ cause, path: ['window', 'timeZone'] }];
  }
  const isBackwards = Date.parse(window.end) <= Date.parse(window.start);
  return isBackwards
    ? [{ cause: 'window: it ends before it starts', path: ['window', 'end'] }]
    : [];
}

/** Reads a change from parsed YAML or JSON. Each problem carries the path of its field. */
export function parseChange(json: unknown, { hasTarget = false } = {}): Change {
  refuseLargeChange(json);
  const result = changeSchema.safeParse(json);
  if (!result.success) throw new InputError(problemsOf(result.error.issues, json, []));
  const change = result.data;
  const problems = windowProblems(change);
  if (!hasTarget && !change.operations?.length && !change.steps?.length && !change.state) {
    problems.push({ cause: 'The change has no operations and no steps.', path: [] });
  }
  if (problems.length > 0) throw new InputError(problems);
  return change;
}
