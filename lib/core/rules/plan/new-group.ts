import { ROLE_OF_GROUP } from '../../inventory';
import { agree, listed, type Cluster } from '../../model';
import type { PlanContext, PlanRule, Report } from '../rule';
import { eventsOf, grouped, hostsIn } from './trace-queries';

const isKubesprays = (group: string): boolean =>
  ROLE_OF_GROUP.has(group) || /^(all|ungrouped|k8s[-_]cluster)$/.test(group);

/** `gpu04` and `gpu17` are of one series. */
const seriesOf = (host: string): string => host.replace(/\d+/g, '#');

function inventedGroups(
  { inventory }: Cluster,
  final: Cluster,
  newcomers: readonly string[],
): Report[] {
  const listings = newcomers.flatMap((host) =>
    final.inventory.hosts.get(host)!.groups.map((group) => ({ host, group })),
  );
  const known = [...inventory.groups.keys()].filter((group) => !isKubesprays(group));
  const invented = listings.filter(
    ({ group }) => !inventory.groups.has(group) && !isKubesprays(group),
  );
  return grouped(invented, ({ group }) => group).flatMap((alike) => {
    const [{ group }, hosts] = [alike[0], hostsIn(alike)];
    // Its variables were written ahead of its first host.
    if (inventory.groupVarFiles.has(group)) return [];
    const message = `${listed(hosts)} ${agree(hosts, 'joins', 'join')} the group ${group}, which the inventory does not have.`;
    const fix =
      known.length > 0
        ? `If it is a typo, the groups are ${listed(known)}.`
        : 'Check its spelling.';
    return { severity: 'acknowledge', message, fix, hosts };
  });
}

/** The groups that hold every host of a series, and no other host. */
function missedGroups(
  { cluster, intent }: PlanContext,
  final: Cluster,
  newcomers: readonly string[],
): Report[] {
  const replacements = new Set(
    intent.arrivals.filter((one) => one.replaces).map(({ host }) => host),
  );
  const unplaced = newcomers.filter(
    (host) => !replacements.has(host) && !cluster.inventory.hosts.has(host),
  );
  return grouped(unplaced, seriesOf).flatMap((alike) => {
    const series = seriesOf(alike[0]);
    const elders = cluster.hosts.filter((host) => seriesOf(host) === series);
    return [...cluster.inventory.members].flatMap(([group, members]): Report[] => {
      const isOfSeries =
        members.length > 0 &&
        members.length === elders.length &&
        members.every((host) => seriesOf(host) === series);
      const joined = new Set(isOfSeries ? final.inventory.members.get(group) : []);
      const hosts = alike.filter((host) => !joined.has(host));
      if (!isOfSeries || isKubesprays(group) || hosts.length === 0) return [];
      const message = `${listed(hosts)} ${agree(hosts, 'is', 'are')} named like every host of ${group}, and not in it, so ${agree(hosts, 'it gets', 'they get')} none of its labels, taints or other variables.`;
      return [
        {
          severity: 'acknowledge',
          message,
          fix: `Add the group ${group}, or say like: ${elders.at(-1)}.`,
          hosts,
        },
      ];
    });
  });
}

export const newGroup: PlanRule = {
  id: 'new-group',
  title: 'A newcomer joins the groups of its neighbours',
  severity: 'acknowledge',
  firesWhen:
    'A newcomer joins a group that the inventory does not have, or is named like every host of a group and is not in it.',
  why: 'Labels, taints and drivers are set on groups. A host outside its group joins green and takes any pod.',
  fix: 'Correct the group’s name, or add the host `like` one that is there.',
  checkPlan(context) {
    const { cluster, trace } = context;
    const final = trace.end.cluster;
    const newcomers = hostsIn(eventsOf(trace, 'joined')).filter((host) =>
      final.inventory.hosts.has(host),
    );
    if (newcomers.length === 0) return 'not-applicable';
    return [
      ...inventedGroups(cluster, final, newcomers),
      ...missedGroups(context, final, newcomers),
    ];
  },
};
