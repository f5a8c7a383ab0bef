import type { User } from '@/lib/contract/accounts';
import type { Cluster } from '@/lib/contract/clusters';
import { getCluster } from '@/lib/server/clusters/queries';
import { authorise, idParam, orNotFound, type RouteProps } from '@/lib/server/pages';
import type { Permission } from '@/lib/server/permissions';

export async function openCluster(
  props: Pick<RouteProps<'id'>, 'params'>,
  allowed: Permission,
): Promise<{ user: User; cluster: Cluster }> {
  const id = await idParam(props);
  const user = await authorise(allowed, id);
  return { user, cluster: await orNotFound(getCluster(id)) };
}
