import { ownVariables } from '../../inventory';
import { listed } from '../../model';
import type { PlanRule } from '../rule';
import { grouped, hostsIn } from './trace-queries';

/** These identify one machine, so its replacement must not inherit them. */
const IDENTITY = /^(ansible_(ssh_)?host|(access_)?ip6?|etcd_member_name|kube_override_hostname)$/;

export const replacementVariables: PlanRule = {
  id: 'replacement-variables',
  title: 'A replacement loses none of the old host’s settings',
  severity: 'acknowledge',
  firesWhen: 'The old host sets a variable of its own that its replacement does not set.',
  why: 'A replacement takes over roles and groups, not host variables. Labels, taints or a network setting that stood on the old host alone would be gone.',
  fix: 'Give the replacement those variables, or move them to a group.',
  checkPlan({ cluster, intent, trace }) {
    const replacements = intent.arrivals.filter(
      ({ host, replaces }) => replaces && replaces !== host,
    );
    if (replacements.length === 0) return 'not-applicable';
    const losses = replacements.flatMap(({ host, replaces }) => {
      const kept = ownVariables(trace.end.cluster.inventory, host);
      const had = [...ownVariables(cluster.inventory, replaces!)];
      const lost = had.filter(([name]) => !IDENTITY.test(name) && !kept.has(name));
      const names = lost.map(([name]) => name);
      return lost.length > 0 ? [{ host, old: replaces!, names, at: lost[0]![1].at }] : [];
    });
    return grouped(losses, ({ names }) => names.join()).map((group) => {
      const [{ names, at }] = group;
      const hosts = hostsIn(group);
      return {
        // A missing login setting stops the first check, before anything has changed.
        severity: names.every((name) => name.startsWith('ansible_')) ? 'note' : 'acknowledge',
        message: `${listed(names)}: set on ${listed(group.map(({ old }) => old))}, and not on the replacement ${listed(hosts)}.`,
        fix: replacementVariables.fix,
        remedy: { type: 'copy-variables', names },
        hosts,
        at,
      };
    });
  },
};
