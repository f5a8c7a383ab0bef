import { describeCluster } from '../cluster';
import { ETCD_PORTS, httpsUrl } from '../cluster/address';
import { memberName } from '../cluster/member-names';
import { failuresTolerated, quorumOf } from '../cluster/quorum';
import type { Cluster } from '../model/cluster';
import type { ClusterReport, ClusterRequest, EtcdMemberReport, HostReport } from '../model/request';
import { findRelease } from '../releases';
import { RULES } from '../rules/catalogue';
import { judge } from '../rules/engine';
import { simulate } from '../simulator';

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

function memberReport(cluster: Cluster, host: string): EtcdMemberReport {
  const { peerAddress } = cluster.machine(host);
  const peerUrl = peerAddress && httpsUrl(peerAddress, ETCD_PORTS.main.peer);
  return { id: null, name: memberName(cluster, host), peerUrl, host, health: 'unknown' };
}

/** Judges a cluster as it stands: a change with no steps. */
export function checkCluster({ inventory, tag, treatAs }: ClusterRequest): ClusterReport {
  const cluster = describeCluster(inventory, findRelease(tag, treatAs));
  const down = new Set<string>();
  const intent = { arrivals: [], departures: [], takenNames: [] };
  const trace = simulate({ cluster, down }, []);
  const { etcdHosts } = cluster;
  return {
    ...judge(RULES, { cluster, tag, down, intent, trace }),
    hosts: hostReports(cluster),
    topology: cluster.roles,
    etcd: {
      deployment: cluster.settings.etcdDeployment,
      members: etcdHosts.map((host) => memberReport(cluster, host)),
      quorum: quorumOf(etcdHosts.length),
      tolerated: failuresTolerated(etcdHosts.length),
    },
  };
}
