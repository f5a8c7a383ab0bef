import type { ReactNode } from 'react';
import { Freezes } from '@/components/calendar/freezes';
import { PolicyForm } from '@/components/clusters/policy-form';
import { StandingAcknowledgements } from '@/components/review/standing-acknowledgements';
import { Card, Columns } from '@/components/ui/layout';
import { liftableBy, listFreezes } from '@/lib/server/calendar/freezes';
import type { RouteProps } from '@/lib/server/pages';
import { canReview, canSetPolicy, canView } from '@/lib/server/permissions';
import { getPolicy } from '@/lib/server/review/policy';
import { listStanding } from '@/lib/server/review/standing-acknowledgements';
import { openCluster } from '../load';

export default async function PolicyPage(props: RouteProps<'id'>): Promise<ReactNode> {
  const { user, cluster, mayWrite } = await openCluster(props, canView);
  const { id, name } = cluster;
  const mayEdit = mayWrite(canSetPolicy);
  const { items: freezes } = await listFreezes(user, { limit: 200 }, id);
  return (
    <Columns
      side={
        <Freezes
          freezes={freezes}
          liftable={liftableBy(user, freezes)}
          newFor={mayEdit ? { id, name } : null}
          empty="None now or later. No change can start during a freeze."
        />
      }
    >
      <Card title="What a change needs">
        <PolicyForm clusterId={id} saved={await getPolicy(id)} mayEdit={mayEdit} />
      </Card>
      <StandingAcknowledgements
        clusterId={id}
        items={await listStanding(id)}
        mayWithdraw={mayWrite(canReview)}
      />
    </Columns>
  );
}
