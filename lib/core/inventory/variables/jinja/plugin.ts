import type { Value } from '../../../model';
import { unsupported, type Budget, type Operand } from './operand';

/** A filter, test or method: how many arguments it takes, and what it does with settled values. */
export type Plugin<Result = Operand> = [
  fewest: number,
  most: number,
  run: (subject: Value, args: Value[], budget: Budget) => Result,
];

export function plugins<Result>(
  table: Record<string, Plugin<Result>>,
): Map<string, Plugin<Result>> {
  const entries = Object.entries(table);
  return new Map(
    entries.flatMap(([names, plugin]) => names.split(' ').map((name) => [name, plugin])),
  );
}

export function runPlugin<Result>(
  plugin: Plugin<Result> | undefined,
  label: string,
  subject: Value,
  args: Value[],
  budget: Budget,
): Result {
  if (!plugin) unsupported(label);
  const [fewest, most, run] = plugin;
  if (args.length < fewest || args.length > most) unsupported(`${label} with those arguments`);
  return run(subject, args, budget);
}
