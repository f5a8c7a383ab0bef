import Link from 'next/link';
import type { ReactNode } from 'react';
import { ChangeTable } from '@/components/changes/change-table';
import { InventoryFindings } from '@/components/clusters/report';
import { RepositoryNotices } from '@/components/clusters/repository';
import { RunningNotice } from '@/components/clusters/running-notice';
import { Age, KeepFresh } from '@/components/evidence/age';
import { EvidenceBox } from '@/components/evidence/box';
import { DriftCard } from '@/components/evidence/drift';
import { EtcdCard } from '@/components/evidence/etcd-card';
import { EvidenceAges, StaleNotice } from '@/components/evidence/freshness';
import { IncidentLead } from '@/components/evidence/incident';
import { MachinesCard } from '@/components/evidence/machines';
import { TopologyView } from '@/components/plan/topology';
import { Card, Columns, Disclosure } from '@/components/ui/layout';
import { count } from '@/lib/client/format';
import { listChanges } from '@/lib/server/changes/queries';
import { getReport } from '@/lib/server/clusters/queries';
import { runningChange } from '@/lib/server/clusters/running';
import { demoEvidenceFor } from '@/lib/server/demo/evidence';
import { staleSince } from '@/lib/server/evidence/status';
import type { RouteProps } from '@/lib/server/pages';
import { canAddEvidence, canAuthor, canDownloadInventory, canView } from '@/lib/server/permissions';
import { repositoryStatus } from '@/lib/server/repository/status';
import { standingForCluster } from '@/lib/server/review/standing-acknowledgements';
import { openCluster } from './load';

export default async function OverviewPage(props: RouteProps<'id'>): Promise<ReactNode> {
  const { user, cluster, mayWrite } = await openCluster(props, canView);
  const clusterId = cluster.id;
  const [report, changes, running, repository] = await Promise.all([
    getReport(clusterId),
    listChanges({ cluster: clusterId, status: 'open', limit: 10 }, user),
    runningChange(clusterId),
    repositoryStatus(user, clusterId),
  ]);
  const { etcd, live } = report;
  const canPlan = mayWrite(canAuthor) && !running;
  const evidencePage = `/clusters/${clusterId}/evidence`;
  const standing = await standingForCluster(clusterId, report.findings);
  const staleAt = staleSince(report);

  const side = (
    <>
      <Card
        title="Evidence"
        aside={
          <Link href={evidencePage} className="link">
            Collect script
          </Link>
        }
      >
        {live.evidence.length === 0 && (
          <p className="text-muted">
            Quorate never connects to the cluster. Give it what etcdctl and kubectl print, and this
            page shows health and drift.
          </p>
        )}
        {mayWrite(canAddEvidence) && <EvidenceBox clusterId={clusterId} />}
        {live.evidence.length > 0 && (
          <Disclosure summary={`${count(live.evidence.length, 'kind')} seen`}>
            <EvidenceAges uses={live.evidence} />
          </Disclosure>
        )}
      </Card>
      <InventoryFindings report={report} clusterId={clusterId} standing={standing} />
    </>
  );
  return (
    <>
      <KeepFresh />
      {running && <RunningNotice change={running} />}
      {staleAt && (
        <StaleNotice
          title={
            <>
              Evidence from <Age at={staleAt} /> is too old to rely on
            </>
          }
          href={evidencePage}
          demo={demoEvidenceFor(user, cluster.name)}
        />
      )}
      {live.incident && <IncidentLead {...{ clusterId, etcd, canPlan }} incident={live.incident} />}
      <RepositoryNotices
        clusterId={clusterId}
        status={repository}
        open={changes.items}
        mayDownload={canDownloadInventory(user, clusterId)}
      />
      <Columns side={side}>
        <EtcdCard etcd={etcd} />
        {live.eventsEtcd && <EtcdCard title="Events etcd" etcd={live.eventsEtcd} />}
        <DriftCard drift={live.drift} {...{ clusterId, canPlan }} />
        {live.evidence.length > 0 && <MachinesCard clusterId={clusterId} report={report} />}
        <Card title="Roles, in inventory order" aside={count(report.hosts.length, 'host')} flush>
          <TopologyView topology={report.topology} />
        </Card>
        <Card title="Open changes" flush>
          <ChangeTable changes={changes.items} oneCluster empty="No open change" />
        </Card>
      </Columns>
    </>
  );
}
