import { runningVersion } from '../../evidence';
import { isNode, stringVar } from '../../inventory';
import { agree, listed, type Cluster } from '../../model';
import { eventsOf, grouped, hostsIn } from '../plan/trace-queries';
import type { PlanContext, PlanRule, Report } from '../rule';
import { changesNothing, hostsThat, installingRuns } from './needs';

interface Skew {
  host: string;
  wanted: string;
  running: string;
  /** It is the host's own kubelet that differs, not the control plane. */
  isOwn: boolean;
  /** The version comes from `-e`, not from the inventory. */
  isPassed: boolean;
}

function skewsIn(
  { live, trace }: PlanContext,
  cluster: Cluster,
  hosts: readonly string[],
  running: string,
): Skew[] {
  const joining = hostsThat(trace, 'joined', 'node');
  return hosts.flatMap((host): Skew[] => {
    const wanted = stringVar(cluster.view, host, 'kube_version')?.replace(/^v/, '');
    if (wanted === undefined || !isNode(cluster, host)) return [];
    const own = joining.has(host) ? undefined : live.nodes.byHost.get(host)?.version;
    const isWorker = !cluster.rolesOf(host).includes('control-plane');
    const isPassed =
      cluster.view.assignments(host, 'kube_version').at(-1)?.source.layer === 'extra-vars';
    // A worker that the inventory holds back at the version that it runs is left as it is.
    if (wanted !== running && !(isWorker && own === wanted))
      return [{ host, wanted, running, isOwn: false, isPassed }];
    return own !== undefined && own !== wanted
      ? [{ host, wanted, running: own, isOwn: true, isPassed }]
      : [];
  });
}

function alike(skews: readonly Skew[]): [Skew, ...Skew[]][] {
  return grouped(skews, ({ wanted, running, isOwn, isPassed }) =>
    [wanted, running, isOwn, isPassed].join(),
  );
}

function report(
  group: [Skew, ...Skew[]],
  severity: Report['severity'],
  isInstalled: boolean,
): Report {
  const [{ wanted, running, isOwn, isPassed }] = group;
  const hosts = hostsIn(group);
  const subject = isOwn
    ? `${agree(hosts, 'its kubelet runs', 'their kubelets run')}`
    : 'the cluster runs';
  const effect = isInstalled ? 'This change' : 'The next playbook that installs';
  const source = isPassed ? '`-e kube_version`' : 'The inventory';
  const pin = isPassed
    ? `Drop \`-e kube_version\`, and keep the inventory at ${running}.`
    : `Set \`kube_version\` to ${running} in group_vars/all.`;
  return {
    severity,
    message: `${source} gives ${listed(hosts)} Kubernetes ${wanted}, and ${subject} ${running}. ${effect} would put ${wanted} there.`,
    fix: isOwn
      ? 'Finish the upgrade with upgrade-cluster.yml, as a change of its own.'
      : `${pin} Upgrade as a change of its own.`,
    hosts,
    faults: hosts.map((host) => `${host} ${running} ${wanted}`),
  };
}

export const kubeVersionDrift: PlanRule = {
  id: 'kube-version-drift',
  title: 'The inventory’s version is the one that runs',
  severity: 'block',
  firesWhen:
    'The inventory resolves another Kubernetes version than the one running. Where the change installs nothing, an acknowledgement is enough.',
  why: 'Playbooks install `kube_version`. A new kubelet may then be newer than the API server, and `cluster.yml` upgrades running nodes without draining them.',
  fix: 'Set `kube_version` to the running version.',
  checkPlan(context) {
    const { cluster, live, trace } = context;
    const running = runningVersion(live);
    if (running === undefined) return 'not-applicable';
    // `upgrade-path` judges the versions from the first upgrade on.
    const upgrade = trace.runs.find(({ playbook }) => playbook === 'upgrade');
    const runs = installingRuns(trace).filter(
      ({ step }) => step.number < (upgrade?.step.number ?? Infinity),
    );
    if (upgrade && runs.length === 0) return 'not-applicable';
    const installs = [
      ...runs.map((run) => ({
        cluster: run.cluster,
        hosts: run.cluster.hosts.filter(run.inLimit),
      })),
      ...eventsOf(trace, 'node-script')
        .filter(({ verb }) => verb === 'join')
        .map((call) => ({ cluster: call.cluster, hosts: [call.host] })),
    ];
    const skews =
      installs.length > 0
        ? installs.flatMap((one) => skewsIn(context, one.cluster, one.hosts, running))
        : skewsIn(context, cluster, cluster.hosts, running);
    const reports = alike(skews).map((group) => {
      const blocks = installs.length > 0 || (changesNothing(trace) && !group[0].isOwn);
      return report(group, blocks ? 'block' : 'acknowledge', installs.length > 0);
    });
    if (installs.length === 0 || reports.length > 0) return reports;
    // In a half-done upgrade, a new kubelet would be newer than some API server.
    const leaving = hostsThat(trace, 'left', 'node');
    const controlPlanes = cluster.roles['control-plane'].filter((host) => !leaving.has(host));
    return alike(
      skewsIn(context, cluster, controlPlanes, running).filter(({ isOwn }) => isOwn),
    ).map((group) => report(group, 'acknowledge', false));
  },
};
