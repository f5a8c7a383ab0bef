// A few lines of a change can stand for millions of values, so they are counted before anything else.
import { countHostRange, limitError, LIMITS, refuseTooManyLines, weightOf } from '../inventory';
import { InputError } from '../model';

type Fields = Record<string, unknown>;

const fieldsOf = (value: unknown): Fields => Object(value) as Fields;
const itemsOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);

function refuse(limit: keyof typeof LIMITS, path: (string | number)[]): never {
  throw new InputError(limitError(limit).problems.map((problem) => ({ ...problem, path })));
}

function refuseLargeOperations(operations: readonly Fields[]): void {
  let [hosts, values] = [0, 0];
  for (const [index, operation] of operations.entries()) {
    const { host, vars } = fieldsOf(Object.values(operation)[0]);
    const count = typeof host === 'string' ? countHostRange(host) : 1;
    const weight = vars ? weightOf(vars) : 0;
    hosts += count;
    values += count * weight;
    const path = ['operations', index];
    if (hosts > LIMITS.hosts) refuse('hosts', path);
    if (weight > LIMITS.newHostValues) refuse('newHostValues', path);
    if (values > LIMITS.changeValues) refuse('changeValues', path);
  }
}

function refuseLargeSteps(steps: readonly Fields[]): void {
  const own = steps.filter((step) => !('generated' in step));
  if (own.length > LIMITS.ownSteps) refuse('ownSteps', ['steps']);
  const commands = steps.map(({ run, edit }) => run ?? fieldsOf(edit).run);
  const length = commands.reduce<number>(
    (sum, run) => sum + (typeof run === 'string' ? run.length : 0),
    0,
  );
  if (length > LIMITS.commandText) refuse('commandText', ['steps']);
  refuseTooManyLines(own.flatMap(({ hosts }) => (typeof hosts === 'string' ? [hosts] : [])));
}

/** `change` need not be valid yet: checking a huge one against its schema is itself slow. */
export function refuseLargeChange(change: unknown): void {
  const { operations, steps } = fieldsOf(change);
  refuseLargeOperations(itemsOf(operations));
  refuseLargeSteps(itemsOf(steps));
}
