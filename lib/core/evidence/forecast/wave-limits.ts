// What a change's `waves` allow. The planner packs by these, and the rules judge by them.
import { stringVar, valueVar } from '../../inventory';
import { listed, type Cluster, type Waves } from '../../model';
import type { Live } from '../live';

export class WaveLimits {
  /** Undefined where the change does not say. */
  readonly size: number | undefined;
  private readonly apart: [string, ReadonlySet<string>][];

  constructor(
    private readonly cluster: Cluster,
    private readonly live: Live,
    private readonly waves: Waves,
  ) {
    const { size, apart = [] } = waves;
    const share = (percent: string): number =>
      (cluster.roles.worker.length * parseInt(percent)) / 100;
    this.size = typeof size === 'string' ? Math.max(1, Math.floor(share(size))) : size;
    this.apart = apart.map((group) => [group, new Set(cluster.view.groups.get(group))]);
  }

  /** The host's value of `by`: a variable, else a label on its Node, else one in `node_labels`. */
  domainOf(host: string): string | undefined {
    const { by } = this.waves;
    const { view, inventory } = this.cluster;
    if (by === undefined || !inventory.hosts.has(host)) return undefined;
    const seen = this.live.nodes.byHost.get(host)?.scheduling?.labels ?? {};
    const written = valueVar(view, host, 'node_labels');
    const label = Object.hasOwn(seen, by)
      ? seen[by]
      : written instanceof Map
        ? written.get(by)
        : undefined;
    return stringVar(view, host, by) ?? label?.toString();
  }

  /** Why these hosts may not be out together, as a clause. */
  objection(hosts: readonly string[]): string | undefined {
    if (this.size !== undefined && hosts.length > this.size) return `waves.size is ${this.size}`;
    for (const [group, members] of this.apart) {
      const together = hosts.filter((host) => members.has(host));
      if (together.length > 1)
        return `${listed(together)} are in ${group}, which is to be kept apart`;
    }
    const domains = new Set(hosts.map((host) => this.domainOf(host) ?? 'none'));
    return domains.size > 1 ? `they span ${this.waves.by} ${listed([...domains])}` : undefined;
  }
}
