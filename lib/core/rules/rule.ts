import type { Live } from '../evidence';
import type {
  Cluster,
  ClusterState,
  DrainForecast,
  Drift,
  Finding,
  Intent,
  Release,
  RunView,
  Severity,
  Step,
  Trace,
} from '../model';
import type { Repairs } from './repairs';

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
  /** It is about what Kubespray would install, so in a reboot or a new label it is only a note. */
  isAboutInstalling?: true;
  /** `start` is the inventory before the change. */
  checkInventory(view: RunView, release: Release, start?: RunView): RuleResult;
}

/** All that a rule may look at. It sees what the steps would do, never who wrote them. */
export interface PlanContext {
  /** The cluster before the change. */
  cluster: Cluster;
  /** As the user gave it; it differs from the release's tag where another stands in. */
  tag: string;
  /** As the author states or as the evidence shows. */
  down: ReadonlySet<string>;
  statedDown: readonly string[];
  intent: Intent;
  trace: Trace;
  live: Live;
  drift: readonly Drift[];
  repairs: Repairs;
  /** How an unfinished change left the cluster, as the author states. */
  state?: ClusterState;
  /** The changed inventory that the plan was worked out from, and any tag that it moves from. */
  target?: Cluster;
  formerTag?: string;
  windowEnd?: string;
  /** What follows `-i` in this change. */
  inventoryPath: string;
  /** The author's commands and prose. */
  typed: readonly string[];
  /** The steps that the operations call for, and that the author has taken out. */
  omitted: readonly Pick<Step, 'title' | 'why'>[];
  /** Undefined where no Node leaves or is drained. */
  forecast: DrainForecast | undefined;
}

export interface PlanRule extends RuleDescription {
  checkPlan(context: PlanContext): RuleResult;
}

export type Rule = RuleDescription &
  Partial<
    Pick<InventoryRule, 'checkInventory' | 'isAboutInstalling'> & Pick<PlanRule, 'checkPlan'>
  >;
