import type { ReactNode } from 'react';
import { TargetForm } from '@/components/import/forms';
import { searchParam, type RouteProps } from '@/lib/server/pages';
import { canAuthor } from '@/lib/server/permissions';
import { openCluster } from '../../load';

export default async function TargetPage(props: RouteProps<'id'>): Promise<ReactNode> {
  const { cluster } = await openCluster(props, canAuthor);
  return <TargetForm cluster={cluster} changeId={await searchParam(props, 'change')} />;
}
