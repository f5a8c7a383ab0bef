import type { SourceLocation } from './problem';
import type { ValueMap } from './value';

/** An edit to the inventory that moves no host. */
export type VariableEdit =
  /** Changes each variable in the group's file that sets it, or adds it to the group's first file. */
  | { op: 'set-group-vars'; group: string; vars: ValueMap }
  /** Puts another version where the variable is set at this place, in a file of any format. */
  | { op: 'set-version'; name: string; at: SourceLocation; version: string };
