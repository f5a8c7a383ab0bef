import type { ReactNode } from 'react';
import { hostLines } from '@/components/clusters/host-rows';
import { HostTable } from '@/components/clusters/host-table';
import { getReport } from '@/lib/server/clusters/queries';
import type { RouteProps } from '@/lib/server/pages';
import { canAuthor, canView } from '@/lib/server/permissions';
import { openCluster } from '../load';

export default async function HostsPage(props: RouteProps<'id'>): Promise<ReactNode> {
  const { cluster, mayWrite } = await openCluster(props, canView);
  const report = await getReport(cluster.id);
  return (
    <HostTable
      clusterId={cluster.id}
      hosts={hostLines(report)}
      topology={report.topology}
      nodes={report.live.evidence.find(({ kind }) => kind === 'nodes')}
      selectable={mayWrite(canAuthor)}
    />
  );
}
