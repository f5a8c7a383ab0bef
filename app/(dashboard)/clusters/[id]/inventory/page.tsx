import { Upload } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { EtcdHistoryTable, RevisionTable } from '@/components/clusters/tables';
import { buttonClass } from '@/components/ui/button';
import { Card, Columns } from '@/components/ui/layout';
import { NextPage } from '@/components/ui/table';
import { etcdHistory, listRevisions } from '@/lib/server/clusters/history';
import { orNotFound, pageQuery, type RouteProps } from '@/lib/server/pages';
import { canManageClusters, canView } from '@/lib/server/permissions';
import { openCluster } from '../load';

export default async function InventoryPage(props: RouteProps<'id'>): Promise<ReactNode> {
  const { cluster, mayWrite } = await openCluster(props, canView);
  const revisions = await orNotFound(listRevisions(cluster.id, await pageQuery(props)));
  const reimport = mayWrite(canManageClusters) && (
    <Link href={`/clusters/${cluster.id}/inventory/import`} className={`${buttonClass()} text-ink`}>
      <Upload />
      Import again
    </Link>
  );
  const membership = (
    <Card title="etcd hosts, by revision" flush>
      <EtcdHistoryTable stays={await etcdHistory(cluster.id)} />
    </Card>
  );
  return (
    <Columns side={membership}>
      <Card title="Revisions" aside={reimport} flush>
        <RevisionTable clusterId={cluster.id} revisions={revisions.items} />
        <NextPage cursor={revisions.nextCursor} />
      </Card>
    </Columns>
  );
}
