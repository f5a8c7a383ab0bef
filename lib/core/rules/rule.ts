import type { Finding, Severity } from '../model/finding';
import type { Release } from '../model/release';
import type { RunView } from '../model/variables';

/** A finding before the engine gives it its rule and identity. */
export type Report = Omit<Finding, 'id' | 'rule'>;

/** No reports means that the rule passed. */
export type RuleResult = Report[] | 'not-applicable';

/** What the rule's explanation page says. Plain sentences; `backticks` mark code. */
export interface RuleDescription {
  id: string;
  title: string;
  /** The highest severity that the rule uses. */
  severity: Severity;
  firesWhen: string;
  why: string;
  fix: string;
  /** Paths in the Kubespray checkout that the rule rests on. */
  upstream?: string[];
}

/**
 * Judges one inventory. In a plan it sees each inventory that a playbook runs against, and the
 * last one; equal reports are merged.
 */
export interface InventoryRule extends RuleDescription {
  checkInventory(view: RunView, release: Release): RuleResult;
}
