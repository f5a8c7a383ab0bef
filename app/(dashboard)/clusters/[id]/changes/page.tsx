import type { ReactNode } from 'react';
import { ChangeTable } from '@/components/changes/change-table';
import { Card } from '@/components/ui/layout';
import { NextPage } from '@/components/ui/table';
import { listChanges } from '@/lib/server/changes/queries';
import { orNotFound, pageQuery, type RouteProps } from '@/lib/server/pages';
import { canView } from '@/lib/server/permissions';
import { openCluster } from '../load';

export default async function ClusterChangesPage(props: RouteProps<'id'>): Promise<ReactNode> {
  const { user, cluster } = await openCluster(props, canView);
  const changes = await orNotFound(
    listChanges({ ...(await pageQuery(props)), cluster: cluster.id }, user),
  );
  return (
    <Card flush>
      <ChangeTable changes={changes.items} oneCluster empty="No change yet" />
      <NextPage cursor={changes.nextCursor} />
    </Card>
  );
}
