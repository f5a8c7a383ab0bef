import type { ReactNode } from 'react';
import { RemoveCluster } from '@/components/clusters/removal';
import { SettingsForm } from '@/components/clusters/settings';
import { Card } from '@/components/ui/layout';
import { getClusterDetail } from '@/lib/server/clusters/profile';
import { hasHistory } from '@/lib/server/clusters/removal';
import type { RouteProps } from '@/lib/server/pages';
import { canManageClusters, canRemoveClusters } from '@/lib/server/permissions';
import { listReleases } from '@/lib/server/reference';
import { openCluster } from '../load';

export default async function SettingsPage(props: RouteProps<'id'>): Promise<ReactNode> {
  const { cluster, mayWrite } = await openCluster(props, canManageClusters);
  return (
    <div className="flex max-w-2xl flex-col gap-4">
      <Card>
        <SettingsForm cluster={await getClusterDetail(cluster.id)} releases={listReleases()} />
      </Card>
      {mayWrite(canRemoveClusters) && (
        <RemoveCluster cluster={cluster} hasHistory={await hasHistory(cluster.id)} />
      )}
    </div>
  );
}
