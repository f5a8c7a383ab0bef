import type { Expectation } from './expectation';
import type { Inventory, InventoryEdit } from './inventory';
import type { Step } from './step';
import type { VariableEdit } from './variable-edit';

/** What a step says to people. */
export type StepText = Pick<
  Step,
  | 'id'
  | 'task'
  | 'title'
  | 'origin'
  | 'phase'
  | 'where'
  | 'why'
  | 'expected'
  | 'onFailure'
  | 'backout'
  | 'undo'
  | 'estimatedMinutes'
  | 'hold'
  | 'optional'
  | 'wave'
  | 'waitMinutes'
>;

export type StepBody =
  | {
      kind: 'inventory';
      before: Inventory;
      after: Inventory;
      edits?: (InventoryEdit | VariableEdit)[];
    }
  | { kind: 'playbook'; argv: string[] }
  | { kind: 'command'; command: string }
  | { kind: 'check'; command: string; expectation: Expectation }
  | { kind: 'manual' };

/** A step before it is simulated and its secrets are masked. */
export type DraftStep = StepText & StepBody;
