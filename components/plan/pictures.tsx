import type { ReactNode } from 'react';
import type { DrawnPlan } from '@/lib/contract/changes';
import type { Plan } from '@/lib/core/model/plan';
import { Card, Disclosure } from '../ui/layout';
import { Sentences } from '../ui/text';
import { TopologyChange } from './topology';

export function QuorumTimeline({ timelineSvg }: DrawnPlan): ReactNode {
  return (
    <Card title="Quorum timeline" flush>
      <div
        role="group"
        aria-label="Quorum timeline"
        tabIndex={0}
        className="overflow-x-auto p-4 [&>svg]:h-auto [&>svg]:min-w-[34rem]"
        // The core draws this and escapes every name in it.
        dangerouslySetInnerHTML={{ __html: timelineSvg }}
      />
    </Card>
  );
}

export function WhatChanges({
  plan,
  description,
}: {
  plan: Plan;
  description?: string;
}): ReactNode {
  const { summary, decisions, assumptions } = plan;
  return (
    <Card title="What changes" flush>
      {description && <p className="border-b px-4 py-3 whitespace-pre-line">{description}</p>}
      {summary.length > 0 && (
        <div className="border-b px-4 py-3">
          <Sentences items={summary} />
        </div>
      )}
      <TopologyChange plan={plan} />
      <div className="flex flex-col gap-2 border-t px-4 py-3 empty:hidden">
        {assumptions.length > 0 && (
          <Disclosure summary="Assumed, and not seen" open>
            <Sentences items={assumptions} />
          </Disclosure>
        )}
        {decisions.length > 0 && (
          <Disclosure summary="Why it is planned this way">
            <Sentences items={decisions} />
          </Disclosure>
        )}
      </div>
    </Card>
  );
}
