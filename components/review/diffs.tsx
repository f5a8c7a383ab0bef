import type { ReactNode } from 'react';
import type { Plan } from '@/lib/core/model';
import { TopologyChange } from '../plan/topology';
import { Card, Disclosure } from '../ui/layout';
import { Sentences } from '../ui/text';

export function BeforeAndAfter({ plan, folded }: { plan: Plan; folded?: boolean }): ReactNode {
  return (
    <Card title="Before and after" folded={folded} flush>
      <TopologyChange plan={plan} />
      {!folded && plan.labRun && <p className="border-t px-4 py-2">{plan.labRun}</p>}
      {!folded && plan.decisions.length > 0 && (
        <div className="border-t px-4 py-2">
          <Disclosure summary="Why it is planned this way">
            <Sentences items={plan.decisions} />
          </Disclosure>
        </div>
      )}
    </Card>
  );
}
