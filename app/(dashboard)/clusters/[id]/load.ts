import type { User } from '@/lib/contract/accounts';
import type { Cluster } from '@/lib/contract/clusters';
import { getCluster } from '@/lib/server/clusters/queries';
import { authorise, idParam, orNotFound, type RouteProps } from '@/lib/server/pages';
import type { Permission } from '@/lib/server/permissions';

export async function openCluster(
  props: Pick<RouteProps<'id'>, 'params'>,
  allowed: Permission,
): Promise<{ user: User; cluster: Cluster }> {
  const user = await authorise(allowed);
  return { user, cluster: await orNotFound(getCluster(await idParam(props))) };
}
