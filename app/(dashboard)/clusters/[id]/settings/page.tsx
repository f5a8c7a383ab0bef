import type { ReactNode } from 'react';
import { SettingsForm } from '@/components/clusters/settings';
import { Card } from '@/components/ui/layout';
import type { RouteProps } from '@/lib/server/pages';
import { canManageClusters } from '@/lib/server/permissions';
import { listReleases } from '@/lib/server/reference';
import { openCluster } from '../load';

export default async function SettingsPage(props: RouteProps<'id'>): Promise<ReactNode> {
  const { cluster } = await openCluster(props, canManageClusters);
  return (
    <div className="max-w-2xl">
      <Card>
        <SettingsForm cluster={cluster} releases={listReleases()} />
      </Card>
    </div>
  );
}
