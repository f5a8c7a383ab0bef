import type { User } from '@/lib/contract/accounts';
import type { Cluster } from '@/lib/contract/clusters';
import { getCluster } from '@/lib/server/clusters/queries';
import { authorise, idParam, orNotFound, type RouteProps } from '@/lib/server/pages';
import type { Permission } from '@/lib/server/permissions';

interface OpenCluster {
  user: User;
  cluster: Cluster;
  /** Whether to offer something that writes, which an archived cluster refuses. */
  mayWrite(allowed: Permission): boolean;
}

export async function openCluster(
  props: Pick<RouteProps<'id'>, 'params'>,
  allowed: Permission,
): Promise<OpenCluster> {
  const id = await idParam(props);
  const user = await authorise(allowed, id);
  const cluster = await orNotFound(getCluster(id));
  return { user, cluster, mayWrite: (write) => !cluster.archivedAt && write(user, id) };
}
