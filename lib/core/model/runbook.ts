/** What a printed runbook says beyond the plan itself. */
export interface RunbookContext {
  changeId?: string;
  cluster?: string;
  revision?: number;
  /** Printed on every page. */
  mark: 'DRAFT' | 'APPROVED' | 'SUPERSEDED' | 'DONE';
  author?: string;
  approvals?: { by: string; at: string }[];
  /** Reasons given for `acknowledge` findings, by finding `id`. */
  acknowledgements?: { finding: string; by: string; reason: string }[];
}
