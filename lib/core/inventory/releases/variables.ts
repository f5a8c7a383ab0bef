import type { Release } from '../../model';
import {
  VARIABLE_KINDS,
  variableIn,
  type ChecksumTable,
  type RecordedVariable,
  type VariableKind,
  type VariableRecord,
} from './variable-record';
import data from './variables.json' with { type: 'json' };

export const VARIABLE_RECORD = data as unknown as VariableRecord;
const RUN_TIME_NAMES = new Set(VARIABLE_RECORD.runTimeNames);

/** Facts that Kubespray sets only when another variable is true. */
export const SET_FACT_CONDITIONS = new Map([['etcd_deployment_type', 'etcd_kubeadm_enabled']]);

export function releaseVariable(
  release: Release,
  kind: VariableKind,
  name: string,
): RecordedVariable | undefined {
  return variableIn(VARIABLE_RECORD, release.tag, kind, name);
}

export function isSetAtRunTime(name: string): boolean {
  return RUN_TIME_NAMES.has(name);
}

/** Newest first, spelt as the release spells them. */
export function versionsWithChecksums(release: Release, table: ChecksumTable): string[] {
  return VARIABLE_RECORD.checksums[release.tag]?.[table].split(' ') ?? [];
}

/** Those of `names` that one release defines, and a later one does not. */
export function droppedVariables(from: Release, to: Release, names: Iterable<string>): string[] {
  const isDefinedIn = (release: Release, name: string): boolean =>
    VARIABLE_KINDS.some((kind) => releaseVariable(release, kind, name));
  return [...names].filter((name) => isDefinedIn(from, name) && !isDefinedIn(to, name));
}
