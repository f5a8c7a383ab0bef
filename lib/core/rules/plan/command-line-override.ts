import { isSetByUser, stringVar } from '../../inventory';
import type { Run } from '../../model';
import { installingRuns } from '../evidence/needs';
import { shown, whereSet } from '../inventory/nodes';
import type { PlanContext, PlanRule, Report } from '../rule';
import { atStep, fileOf, grouped } from './trace-queries';

/** Their defaults move with the release, so only a pin says what the cluster runs. */
const VERSIONS = ['kube_version', 'etcd_version'];
/** Every node must agree on these. */
const SETTINGS = [
  ...['kube_network_plugin', 'container_manager', 'etcd_deployment_type', 'kube_proxy_mode'],
  ...['kube_pods_subnet', 'kube_service_addresses', 'cluster_name', 'dns_domain'],
];

function overridden({ cluster, live }: PlanContext, run: Run, name: string): Report[] {
  if (!run.invocation.vars.has(name)) return [];
  const host = run.within(cluster.hosts)[0] ?? cluster.roles['control-plane'][0];
  const [reader] = run.within(run.cluster.hosts);
  if (host === undefined || reader === undefined) return [];
  if (
    VERSIONS.includes(name) &&
    (run.playbook === 'upgrade' || !isSetByUser(cluster.view, host, name))
  )
    return [];
  // `kube-version-drift` compares with the version that was seen.
  if (name === 'kube_version' && (live.version || live.nodes.items.length > 0)) return [];

  const usual = stringVar(cluster.view, host, name);
  const given = stringVar(run.cluster.view, reader, name);
  const bare = (text: string): string => text.replace(/^v(?=\d)/, '');
  if (usual === undefined || given === undefined || bare(usual) === bare(given)) return [];
  const says = `runs ${fileOf(run)} with -e ${name}=${shown(given)}, and by the inventory the cluster has ${shown(usual)}. The hosts in the run would differ from the rest.`;
  const fix = `Drop -e ${name}. If the command is right, put that value in the inventory.`;
  const at = whereSet(cluster.view, host, name);
  return [atStep(run.step, says, { severity: 'acknowledge', fix, at })];
}

export const commandLineOverride: PlanRule = {
  id: 'command-line-override',
  title: '`-e` does not change what the cluster is made of',
  severity: 'acknowledge',
  firesWhen:
    'A run that installs passes another version, network plugin, runtime or network with `-e` than the inventory gives the cluster.',
  why: '`-e` outranks the inventory for that run alone. A new kubelet may then be newer than the API server, and the next run undoes the change.',
  fix: 'Drop the `-e`, or correct the inventory.',
  checkPlan(context) {
    const runs = installingRuns(context.trace);
    if (runs.length === 0) return 'not-applicable';
    const reports = runs.flatMap((run) =>
      [...VERSIONS, ...SETTINGS].flatMap((name) => overridden(context, run, name)),
    );
    return grouped(reports, ({ fix }) => fix).map(([first]) => first);
  },
};
