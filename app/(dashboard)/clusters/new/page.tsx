import type { ReactNode } from 'react';
import { NewClusterForm } from '@/components/import/forms';
import { PageHeader } from '@/components/ui/layout';
import { authorise } from '@/lib/server/pages';
import { canCreateClusters } from '@/lib/server/permissions';
import { listReleases } from '@/lib/server/reference';

export const metadata = { title: 'New cluster' };

export default async function NewClusterPage(): Promise<ReactNode> {
  await authorise(canCreateClusters);
  return (
    <>
      <PageHeader title="New cluster" trail={[{ href: '/clusters', label: 'Clusters' }]} />
      <NewClusterForm releases={listReleases()} />
    </>
  );
}
