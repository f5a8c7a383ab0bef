import { observeCluster, startingFacts } from '../evidence';
import { describeCluster, findRelease } from '../inventory';
import {
  NO_INTENT,
  type CheckRequest,
  type Cluster,
  type ClusterReport,
  type HostReport,
} from '../model';
import { simulate } from '../simulate';
import { judgeTrace } from './judge-trace';
import { liveReport } from './report';
import { etcdReport } from './report/etcd';

function hostReports(cluster: Cluster): HostReport[] {
  return [...cluster.inventory.hosts.values()].map(({ name, groups }) => {
    const { address, addressPresumed, sshHost } = cluster.machine(name);
    return {
      name,
      roles: cluster.rolesOf(name),
      groups: [...groups],
      address: addressPresumed ? null : address,
      sshHost,
    };
  });
}

/** Judges a cluster as it stands: a change with no steps. */
export function checkCluster(request: CheckRequest): ClusterReport {
  const { inventory, tag, treatAs, inventoryPath = inventory.source.hostsFile } = request;
  const cluster = describeCluster(inventory, findRelease(tag, treatAs));
  const live = observeCluster(cluster, request);
  const start = { cluster, ...startingFacts(live) };
  const trace = simulate(start, []);
  const context = {
    cluster,
    tag,
    down: start.down,
    statedDown: [],
    inventoryPath,
    intent: NO_INTENT,
    typed: [],
    trace,
    live,
    omitted: [],
  };
  return {
    ...judgeTrace(context).judgement,
    hosts: hostReports(cluster),
    topology: cluster.roles,
    etcd: { deployment: cluster.settings.etcdDeployment, ...etcdReport(live, live.etcd) },
    live: liveReport(cluster, live, inventoryPath, tag),
  };
}
