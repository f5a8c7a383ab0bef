import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { Plan } from '@/lib/core/model';
import { stepAnchor } from '../plan/findings';
import { Instruction } from '../plan/step-body';
import { TopologyChange } from '../plan/topology';
import { Card, Disclosure } from '../ui/layout';
import { Prose, Sentences } from '../ui/text';

export const diffAnchor = (id: string): string => `diff-${stepAnchor(id)}`;

export function BeforeAndAfter({ plan }: { plan: Plan }): ReactNode {
  return (
    <Card title="Before and after" flush>
      <TopologyChange plan={plan} />
      {plan.labRun && <p className="border-t px-4 py-2">{plan.labRun}</p>}
      {plan.decisions.length > 0 && (
        <div className="border-t px-4 py-2">
          <Disclosure summary="Why it is planned this way">
            <Sentences items={plan.decisions} />
          </Disclosure>
        </div>
      )}
    </Card>
  );
}

export function Diffs({ plan }: { plan: Plan }): ReactNode {
  const edits = plan.steps.filter(({ kind }) => kind === 'inventory');
  return (
    <Card title="Inventory diffs" aside={count(edits.length, 'edit')}>
      {edits.length === 0 && <p>No step edits the inventory.</p>}
      {edits.map((step) => (
        <div key={step.id} id={diffAnchor(step.id)} className="flex flex-col gap-2">
          <p>
            <a href={`#${stepAnchor(step.id)}`} className="link font-medium">
              Step {plan.steps.indexOf(step) + 1}
            </a>{' '}
            <Prose text={step.title} />
          </p>
          <Instruction step={step} />
        </div>
      ))}
    </Card>
  );
}
