import { Plus, Server } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { ChangeTable } from '@/components/changes/change-table';
import { FleetTable } from '@/components/clusters/fleet-table';
import { KeepFresh } from '@/components/evidence/age';
import { StaleNotice } from '@/components/evidence/freshness';
import { buttonClass } from '@/components/ui/button';
import { Card, Empty, PageHeader } from '@/components/ui/layout';
import { NextPage } from '@/components/ui/table';
import { listChanges } from '@/lib/server/changes/queries';
import { countArchived, listClusters } from '@/lib/server/clusters/fleet';
import { demoEvidenceFor } from '@/lib/server/demo/evidence';
import { authorise, orNotFound, pageQuery, type RouteProps } from '@/lib/server/pages';
import { canCreateClusters, canView } from '@/lib/server/permissions';

export const metadata = { title: 'Clusters' };

export default async function ClustersPage(props: RouteProps): Promise<ReactNode> {
  const user = await authorise(canView);
  const [clusters, changes, archivedCount] = await Promise.all([
    orNotFound(listClusters(user, await pageQuery(props))),
    listChanges({ status: 'open', limit: 10 }, user),
    countArchived(user),
  ]);
  const create = canCreateClusters(user) && (
    <Link href="/clusters/new" className={buttonClass('primary')}>
      <Plus />
      New cluster
    </Link>
  );
  const archived = archivedCount > 0 && (
    <Link href="/clusters/archived" className={buttonClass('quiet')}>
      {archivedCount} archived
    </Link>
  );

  if (clusters.items.length === 0) {
    return (
      <>
        <PageHeader title="Clusters" actions={archived} />
        <Card flush>
          <Empty icon={Server} title="No cluster yet" action={create}>
            A cluster starts from its Kubespray inventory, pasted or uploaded. Quorate never
            connects to the cluster itself.
          </Empty>
        </Card>
      </>
    );
  }
  const demo = clusters.items
    .filter(({ status }) => status.stale)
    .map(({ name }) => demoEvidenceFor(user, name))
    .find(Boolean);
  const allChanges = (
    <Link href="/changes" className="link">
      All changes
    </Link>
  );
  return (
    <>
      <KeepFresh />
      <PageHeader
        title="Clusters"
        actions={
          <>
            {archived}
            {create}
          </>
        }
      />
      {demo && <StaleNotice title="Some evidence is too old to rely on" demo={demo} />}
      <Card flush>
        <FleetTable clusters={clusters.items} />
        <NextPage cursor={clusters.nextCursor} />
      </Card>
      <Card title="Newest open changes" aside={allChanges} flush>
        <ChangeTable changes={changes.items} empty="No open change" />
      </Card>
    </>
  );
}
