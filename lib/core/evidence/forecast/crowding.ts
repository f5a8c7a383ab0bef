// Which hosts cannot be out of service at the same time, going by what runs on them.
import { append } from '../../inventory';
import { counted, listed, type BudgetFact, type NodeFact, type PodFact } from '../../model';
import type { Live } from '../live';
import { qualifiedName } from '../live/newest';
import { Budgets } from './budgets';
import { Forecaster, type Leaver } from './forecaster';
import { isOnNode } from './losses';

/** `data-ceph-0` and `data-ceph-1` are claims of one workload. */
const workloadOf = (claim: string): string => claim.replace(/-\d+[a-z\d]{0,5}$/, '');

/** Each key that more than one of the hosts has, with those hosts. */
function shared<Key>(
  hosts: readonly string[],
  keysOf: (host: string) => Iterable<Key>,
): [Key, string[]][] {
  const holders = new Map<Key, string[]>();
  for (const host of hosts) for (const key of new Set(keysOf(host))) append(holders, key, host);
  return [...holders].filter(([, some]) => some.length > 1);
}

export class Crowding {
  private readonly budgets: Budgets;
  private readonly podsByNode = new Map<string, PodFact[]>();
  private readonly workloads = new Map<string, string[]>();
  private readonly guarded = new Map<string, { pod: PodFact; budget: BudgetFact }[]>();

  constructor(
    private readonly live: Live,
    private readonly down: ReadonlySet<string>,
    private readonly nodeName: (host: string) => string,
  ) {
    this.budgets = new Budgets(live.budgets.items);
    for (const pod of live.pods.items) if (pod.node) append(this.podsByNode, pod.node, pod);
  }

  /** The workloads that keep local volumes on several of the hosts. */
  sharedStorage(hosts: readonly string[]): { workload: string; hosts: string[] }[] {
    return shared(hosts, (host) => this.workloadsOn(host)).map(([workload, some]) => ({
      workload,
      hosts: some,
    }));
  }

  /** The budgets that allow fewer disruptions than the hosts have pods that `count`. */
  brokenBudgets(
    hosts: readonly string[],
    counts: (pod: PodFact, host: string) => boolean = () => true,
  ): string[] {
    const counting = (host: string): BudgetFact[] =>
      this.guardedOn(host).flatMap(({ pod, budget }) => (counts(pod, host) ? budget : []));
    return shared(hosts, counting).flatMap(([budget, some]) => {
      const pods = some.flatMap(counting).filter((one) => one === budget).length;
      if (pods <= budget.allowed) return [];
      return `${listed(some)} hold ${pods} pods of the budget ${qualifiedName(budget)}, which allows ${counted(budget.allowed, 'disruption')}`;
    });
  }

  /** The pods that find no room with all these hosts out, and would with their own alone. */
  crowdedOut(hosts: readonly string[]): string[] {
    if (hosts.length < 2 || this.live.pods.items.length === 0) return [];
    const together = this.withoutRoom(hosts);
    return [...together].flatMap(([host, pods]) => {
      const anyway = pods.length > 0 ? this.withoutRoom([host]).get(host)! : [];
      return pods.filter((pod) => !anyway.includes(pod));
    });
  }

  /** The pods of each host that would not start elsewhere. */
  withoutRoom(hosts: readonly string[]): Map<string, string[]> {
    const leavers = hosts.map((host): Leaver => ({ host, node: this.nodeOf(host), drained: true }));
    const forecaster = new Forecaster(this.live, leavers, this.down);
    const podsOf = (leaver: Leaver): string[] =>
      forecaster.forecast(leaver, false).unplaced.map(({ pod }) => pod);
    return new Map(leavers.map((leaver) => [leaver.host, podsOf(leaver)]));
  }

  private nodeOf(host: string): Pick<NodeFact, 'name' | 'scheduling'> {
    return this.live.nodes.byHost.get(host) ?? { name: this.nodeName(host) };
  }

  private workloadsOn(host: string): string[] {
    if (!this.workloads.has(host)) {
      const node = this.nodeOf(host);
      const local = this.live.volumes.items.filter((volume) => isOnNode(volume, node));
      this.workloads.set(
        host,
        local.map(({ claim }) => workloadOf(claim!)),
      );
    }
    return this.workloads.get(host)!;
  }

  private guardedOn(host: string): { pod: PodFact; budget: BudgetFact }[] {
    if (!this.guarded.has(host)) {
      const pods = this.podsByNode.get(this.nodeOf(host).name) ?? [];
      const serving = pods.filter(
        ({ state, owner }) => state === 'ready' && owner !== 'DaemonSet' && owner !== 'Node',
      );
      this.guarded.set(
        host,
        serving.flatMap((pod) => this.budgets.covering(pod).map((budget) => ({ pod, budget }))),
      );
    }
    return this.guarded.get(host)!;
  }
}
