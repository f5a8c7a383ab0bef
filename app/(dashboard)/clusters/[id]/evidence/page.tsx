import type { ReactNode } from 'react';
import { DemoRefresh, ForgetButton } from '@/components/evidence/actions';
import { EvidenceBox } from '@/components/evidence/box';
import { CollectCard } from '@/components/evidence/collect';
import { EvidenceAges } from '@/components/evidence/freshness';
import { EvidenceLog, MemberEventTable } from '@/components/evidence/history';
import { Card, Columns } from '@/components/ui/layout';
import { NextPage } from '@/components/ui/table';
import { getReport } from '@/lib/server/clusters/queries';
import { demoEvidenceFor } from '@/lib/server/demo/evidence';
import { listMemberEvents } from '@/lib/server/evidence/members';
import { getCollectScript, listEvidence } from '@/lib/server/evidence/queries';
import { orNotFound, pageQuery, searchParam, type RouteProps } from '@/lib/server/pages';
import { canAddEvidence, canManageClusters, canView } from '@/lib/server/permissions';
import { openCluster } from '../load';

const PAGE_SIZE = 10;

export default async function EvidencePage(props: RouteProps<'id'>): Promise<ReactNode> {
  const { user, cluster, mayWrite } = await openCluster(props, canView);
  const { id } = cluster;
  const turned = { ...(await pageQuery(props)), limit: PAGE_SIZE };
  const list = await searchParam(props, 'list');
  const pageOf = (name: string): typeof turned => (list === name ? turned : { limit: PAGE_SIZE });
  const [{ live }, script, log, events] = await orNotFound(
    Promise.all([
      getReport(id),
      getCollectScript(id),
      listEvidence(id, pageOf('log')),
      listMemberEvents(id, pageOf('members')),
    ]),
  );

  const side = (
    <>
      <Card title="In use">
        {live.evidence.length === 0 ? (
          <p className="text-muted">None. Plans assume that the inventory is true, and say so.</p>
        ) : (
          <EvidenceAges uses={live.evidence} />
        )}
        {demoEvidenceFor(user, cluster.name)?.canRefresh && <DemoRefresh />}
        {mayWrite(canManageClusters) && log.items.length > 0 && (
          <div>
            <ForgetButton key={log.items[0]?.id + String(live.evidence.length)} clusterId={id} />
          </div>
        )}
      </Card>
      <Card title="Added" flush>
        <EvidenceLog entries={log.items} />
        <NextPage cursor={log.nextCursor} keep={{ list: 'log' }} />
      </Card>
    </>
  );
  return (
    <Columns side={side}>
      {mayWrite(canAddEvidence) && (
        <Card>
          <EvidenceBox clusterId={id} rows={8} />
        </Card>
      )}
      <CollectCard clusterId={id} script={script} />
      <Card title="etcd membership, as seen" flush>
        <MemberEventTable events={events.items} />
        <NextPage cursor={events.nextCursor} keep={{ list: 'members' }} />
      </Card>
    </Columns>
  );
}
