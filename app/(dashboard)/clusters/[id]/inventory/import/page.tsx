import type { ReactNode } from 'react';
import { ReimportForm } from '@/components/import/forms';
import type { RouteProps } from '@/lib/server/pages';
import { canManageClusters } from '@/lib/server/permissions';
import { openCluster } from '../../load';

export default async function ImportPage(props: RouteProps<'id'>): Promise<ReactNode> {
  const { cluster } = await openCluster(props, canManageClusters);
  return <ReimportForm cluster={cluster} />;
}
