import type { Cluster, Drift } from '../../model';
import { etcdClustersOf, type Live } from '../live';
import { certificateDrift, etcdServersDrift, joinEndpointDrift } from './addresses';
import { memberDrift } from './etcd';
import { NO_FIXES, type Fixes } from './fixes';
import { nodeDrift } from './nodes';

/** Where the running cluster and the inventory disagree. */
export function findDrift(cluster: Cluster, live: Live, fixes: Fixes = NO_FIXES): Drift[] {
  return [
    ...etcdClustersOf(live).flatMap((etcd) => memberDrift(cluster, etcd, fixes)),
    ...etcdServersDrift(cluster, live, fixes),
    ...joinEndpointDrift(cluster, live, fixes),
    ...certificateDrift(cluster, live),
    ...nodeDrift(cluster, live, fixes),
  ];
}
