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
  /** Values that the aliases of one YAML file stand for. */
  aliasedValues: 2_000_000,
  nameLength: 1_000,
  files: 100_000,
  megabytes: 100,
} as const;

export const MAX_BYTES = LIMITS.megabytes * 1024 * 1024;

const UNITS: Record<keyof typeof LIMITS, string> = {
  hosts: 'hosts',
  groups: 'groups',
  entries: 'entries in the hosts file',
  assignments: 'host variables in the hosts file',
  memberships: 'group memberships',
  nesting: 'levels of nesting',
  aliasedValues: 'values repeated through aliases',
  nameLength: 'characters in a name',
  files: 'files',
  megabytes: 'MB unpacked',
};

export function limitError(limit: keyof typeof LIMITS, at?: SourceLocation): InputError {
  const amount = String(LIMITS[limit]).replace(/\B(?=(\d{3})+$)/g, ',');
  return new InputError({ ...at, cause: `this goes past the limit of ${amount} ${UNITS[limit]}` });
}
