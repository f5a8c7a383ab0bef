// The format of variables.json, which `npm run verify-release -- CHECKOUT TAG --record` writes.
import type { Json } from '../../model';

/** Weakest first. `set-facts` are the few that Kubespray sets on every host while it runs. */
export const VARIABLE_KINDS = ['role-defaults', 'play-vars', 'role-vars', 'set-facts'] as const;
export type VariableKind = (typeof VARIABLE_KINDS)[number];

export type ValueFact =
  /** A constant, or text put together from other variables. */
  | { is: Json }
  /** Our own expression for Kubespray's logic, and a fingerprint of the text that it stands for. */
  | { like: string; fingerprint: string }
  /** Not recorded, beyond how a URL starts. */
  | { starts?: string };

export interface RecordedVariable {
  file: string;
  line: number;
  fact: ValueFact;
}

/** Consecutive tags that agree on the file and the value, with a line for each of them. */
export type Span = [firstTag: number, file: number, lines: number[], fact: ValueFact];

export interface VariableRecord extends Record<VariableKind, Record<string, Span[]>> {
  tags: string[];
  files: string[];
  /** For each tag, the keys of the checksum tables that validations look at. */
  checksums: Record<string, Record<ChecksumTable, string>>;
  /** Set by a task or a per-system file in some tag, so never certainly undefined. */
  runTimeNames: string[];
}

export type ChecksumTable = 'kubernetes' | 'calico';

export function variableIn(
  record: VariableRecord,
  tag: string,
  kind: VariableKind,
  name: string,
): RecordedVariable | undefined {
  if (!Object.hasOwn(record[kind], name)) return undefined;
  const position = record.tags.indexOf(tag);
  for (const [firstTag, file, lines, fact] of record[kind][name]!) {
    const line = lines[position - firstTag];
    if (line !== undefined) return { file: record.files[file]!, line, fact };
  }
  return undefined;
}
