import { counted, type BudgetFact, type NodeForecast, type PodFact } from '../../model';
import { qualifiedName } from '../live/newest';
import { meetsAll } from './selectors';

type Stall = NodeForecast['stalls'][number];

/** Follows the eviction API, for the pods that one drain evicts. */
export class Budgets {
  private readonly byNamespace = new Map<string, BudgetFact[]>();
  /** Disruptions that earlier drains have used for good: their pods never come back. */
  private readonly spent = new Map<BudgetFact, number>();

  constructor(budgets: readonly BudgetFact[]) {
    for (const budget of budgets) {
      if (!this.byNamespace.has(budget.namespace)) this.byNamespace.set(budget.namespace, []);
      this.byNamespace.get(budget.namespace)!.push(budget);
    }
  }

  stalls(evicted: readonly PodFact[], comesBack: (pod: PodFact) => boolean): Stall[] {
    const stalls = new Map<string, Stall>();
    const stall = (budget: string, pod: PodFact, reason: string): void => {
      if (!stalls.has(budget)) stalls.set(budget, { budget, pods: [], reason });
      stalls.get(budget)!.pods.push(qualifiedName(pod));
    };
    // A pod that is pending or already on its way out is deleted whatever its budget says.
    const guarded = evicted.filter(({ state }) => state === 'ready' || state === 'not-ready');
    // The drain evicts in no set order, so take the worst: first those that never come back.
    for (const pod of [...guarded.filter((one) => !comesBack(one)), ...guarded.filter(comesBack)]) {
      const budgets = this.covering(pod);
      const [budget] = budgets;
      if (!budget) continue;
      const names = budgets.map(qualifiedName).join(' and ');
      const spent = this.spent.get(budget) ?? 0;
      if (budgets.length > 1) {
        stall(names, pod, 'the eviction API refuses a pod that more than one budget covers');
      } else if (pod.state === 'not-ready' && budget.letsUnreadyGo) {
        continue;
      } else if (budget.allowed === 0) {
        stall(names, pod, 'it allows 0 disruptions');
      } else if (budget.allowed <= spent) {
        stall(
          names,
          pod,
          `it allows ${counted(budget.allowed, 'disruption')}, and as many evicted pods cannot start anywhere else`,
        );
      } else if (!comesBack(pod)) {
        this.spent.set(budget, spent + 1);
      }
    }
    return [...stalls.values()];
  }

  covering({ namespace, labels }: PodFact): BudgetFact[] {
    const budgets = this.byNamespace.get(namespace) ?? [];
    return budgets.filter(({ selector }) => selector !== null && meetsAll(labels, selector));
  }
}
