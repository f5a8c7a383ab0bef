import type { ReactNode } from 'react';
import { ProcedureChecker } from '@/components/procedure/checker';
import type { RouteProps } from '@/lib/server/pages';
import { canAuthor } from '@/lib/server/permissions';
import { openCluster } from '../load';

export default async function ProcedurePage(props: RouteProps<'id'>): Promise<ReactNode> {
  const { cluster } = await openCluster(props, canAuthor);
  return <ProcedureChecker clusterId={cluster.id} />;
}
