import type { ReactNode } from 'react';
import type { Plan } from '@/lib/core/model';
import { Card, Disclosure } from '../ui/layout';
import { Sentences } from '../ui/text';
import { TopologyChange } from './topology';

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
          <Disclosure summary="What was seen, and what is assumed" open>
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
