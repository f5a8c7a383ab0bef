import type { ReactNode } from 'react';
import { VariableExplorer } from '@/components/variables/explorer';
import { listHostNames } from '@/lib/server/clusters/queries';
import { searchParam, type RouteProps } from '@/lib/server/pages';
import { canView } from '@/lib/server/permissions';
import { openCluster } from '../load';

export default async function VariablesPage(props: RouteProps<'id'>): Promise<ReactNode> {
  const { cluster } = await openCluster(props, canView);
  const hosts = await listHostNames(cluster);
  const initial = {
    host: (await searchParam(props, 'host')) ?? hosts[0]?.name ?? '',
    name: (await searchParam(props, 'name')) ?? '',
  };
  return <VariableExplorer clusterId={cluster.id} hosts={hosts} initial={initial} />;
}
