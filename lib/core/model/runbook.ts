/** What a printed runbook says beyond the plan itself. Times are ISO instants. */
export interface RunbookContext {
  changeId?: string;
  cluster?: string;
  revision?: number;
  /** Printed on every page. */
  mark: 'DRAFT' | 'APPROVED' | 'SUPERSEDED' | 'DONE' | 'BREAK-GLASS';
  author?: string;
  /** `own`: the approver also wrote the change. */
  approvals?: { by: string; at: string; own?: boolean }[];
  /** Reasons given for `acknowledge` findings, by finding `id`. */
  acknowledgements?: { finding: string; by: string; reason: string }[];
  policy?: { approvers: number; selfApproval: boolean };
  breakGlass?: { by: string; at: string; reason: string };
  /** Freezes and other changes that meet the window, a sentence each. */
  windowConflicts?: string[];
  /** Where the inventory in force is not the one that the steps start from. */
  startsFrom?: string;
}
