'use client';

import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import type { StandingAcknowledgement } from '@/lib/contract/standing';
import { RuleLink } from '../plan/findings';
import { Confirm } from '../ui/confirm';
import { Card } from '../ui/layout';
import { Prose } from '../ui/text';
import { StandingReason } from './standing-reason';

function Withdraw({ clusterId, id }: { clusterId: string; id: string }): ReactNode {
  const action = useAction(() => api('DELETE', `/clusters/${clusterId}/acknowledgements/${id}`));
  return (
    <Confirm
      label="Withdraw"
      question="Withdraw this acknowledgement?"
      confirm="Withdraw it"
      action={action}
    >
      The next approval needs a reason for this finding again. Approvals already given stay.
    </Confirm>
  );
}

interface StandingAcknowledgementsProps {
  clusterId: string;
  items: StandingAcknowledgement[];
  mayWithdraw: boolean;
}

export function StandingAcknowledgements(props: StandingAcknowledgementsProps): ReactNode {
  const { clusterId, items, mayWithdraw } = props;
  if (items.length === 0) return null;
  return (
    <Card id="acknowledgements" title="Acknowledged for every plan" flush>
      <ul aria-label="Acknowledged for every plan" className="divide-y">
        {items.map((item) => (
          <li key={item.id} className="flex flex-col items-start gap-2 px-4 py-3">
            <p>
              <RuleLink rule={item.rule} /> <Prose text={item.message} />
            </p>
            <StandingReason {...item} />
            {mayWithdraw && <Withdraw clusterId={clusterId} id={item.id} />}
          </li>
        ))}
      </ul>
    </Card>
  );
}
