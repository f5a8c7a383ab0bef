import { InputError, type SourceLocation } from '../../model';

export const LIMITS = {
  hosts: 50_000,
  groups: 10_000,
  /** Hosts and child groups listed, after ranges and aliases are expanded. */
  entries: 400_000,
  /** Likewise, variables set on hosts. */
  assignments: 1_000_000,
  /** Summed over all groups, with children flattened. */
  memberships: 3_000_000,
  /** Of YAML, Python literals, folders and child groups alike. */
  nesting: 100,
  /** Lines, and items of lists written on one line, in all of an inventory's files. */
  items: 3_000_000,
  iniLine: 1_000_000,
  /** Values that the aliases and host ranges of all of an inventory's files stand for. */
  aliasedValues: 2_000_000,
  nameLength: 1_000,
  files: 100_000,
  megabytes: 100,
  /** Every host's variables, written out for each. */
  listedValues: 20_000_000,
  /** Lines of all the host lists and hosts files that one change holds. */
  changeLines: 500_000,
  newHostValues: 2_000,
  /** Summed over a change's new hosts. */
  changeValues: 250_000,
  ownSteps: 2_000,
  /** Of all the commands that an author types or pastes. */
  commandText: 500_000,
  pastedLines: 50_000,
  /** Likewise, with the output between them. */
  pastedText: 5_000_000,
} as const;

export const MAX_BYTES = LIMITS.megabytes * 1024 * 1024;

type Limit = keyof typeof LIMITS;

const UNITS: Record<Limit, string> = {
  hosts: 'hosts',
  groups: 'groups',
  entries: 'entries in the hosts file',
  assignments: 'host variables in the hosts file',
  memberships: 'group memberships',
  nesting: 'levels of nesting',
  items: 'lines and list items',
  iniLine: 'characters on one line',
  aliasedValues: 'values repeated through aliases and ranges',
  nameLength: 'characters in a name',
  files: 'files',
  megabytes: 'MB unpacked',
  listedValues: 'values in a listing of every host',
  changeLines: 'lines of host lists and hosts files in one change',
  newHostValues: "values in a new host's variables",
  changeValues: "values in the variables of one change's new hosts",
  ownSteps: 'steps of your own',
  commandText: 'characters of commands',
  pastedLines: 'pasted lines',
  pastedText: 'pasted characters',
};

export function limitError(limit: Limit, at?: SourceLocation): InputError {
  const amount = String(LIMITS[limit]).replace(/\B(?=(\d{3})+$)/g, ',');
  return new InputError({ ...at, cause: `this goes past the limit of ${amount} ${UNITS[limit]}` });
}

export type Tally = Partial<Record<Limit, number>>;

let current: Tally | undefined;

/**
 * All that `work` reads counts against the same limits, so that many files cannot each use them up.
 * It must not be async. Give several calls one `tally` to count them together too.
 */
export function countTogether<Result>(work: () => Result, tally: Tally = {}): Result {
  if (current) return work();
  current = tally;
  try {
    return work();
  } finally {
    current = undefined;
  }
}

/** Call it inside `countTogether`, before the work that it counts. */
export function spend(limit: Limit, amount: number, at?: SourceLocation): void {
  const tally = current ?? {};
  const total = (tally[limit] ?? 0) + amount;
  tally[limit] = total;
  if (total > LIMITS[limit]) throw limitError(limit, at);
}
