import type { ReactNode } from 'react';
import { ChangeTable } from '@/components/changes/change-table';
import { EtcdCard, InventoryFindings } from '@/components/clusters/report';
import { TopologyView } from '@/components/plan/topology';
import { Card, Columns } from '@/components/ui/layout';
import { count } from '@/lib/client/format';
import { listChanges } from '@/lib/server/changes/queries';
import { getReport } from '@/lib/server/clusters/queries';
import type { RouteProps } from '@/lib/server/pages';
import { canView } from '@/lib/server/permissions';
import { openCluster } from './load';

export default async function OverviewPage(props: RouteProps<'id'>): Promise<ReactNode> {
  const { cluster } = await openCluster(props, canView);
  const report = await getReport(cluster.id);
  const changes = await listChanges({ cluster: cluster.id, status: 'open', limit: 10 });
  return (
    <Columns side={<InventoryFindings report={report} clusterId={cluster.id} />}>
      <EtcdCard etcd={report.etcd} />
      <Card title="Roles, in inventory order" aside={count(report.hosts.length, 'host')} flush>
        <TopologyView topology={report.topology} />
      </Card>
      <Card title="Open changes" flush>
        <ChangeTable changes={changes.items} oneCluster empty="No open change" />
      </Card>
    </Columns>
  );
}
