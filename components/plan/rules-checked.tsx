'use client';

import type { ReactNode } from 'react';
import { useInBrowser } from '@/lib/client/hooks';
import type { RuleOutcome } from '@/lib/core/model';
import { Card, Disclosure } from '../ui/layout';
import { StatusBadge } from '../ui/status';
import { RuleLink } from './findings';

const OUTCOME_ORDER: RuleOutcome['outcome'][] = ['finding', 'passed', 'not-applicable'];

/** Every rule with its outcome, so that a reader sees what was checked and not only what failed. */
export function RulesChecked({
  rules,
  folded,
}: {
  rules: RuleOutcome[];
  folded?: boolean;
}): ReactNode {
  const having = (wanted: string): RuleOutcome[] =>
    rules.filter(({ outcome }) => outcome === wanted);
  const summary = `${rules.length} rules: ${having('passed').length} passed, ${having('not-applicable').length} not applicable`;
  // It starts folded, and would be a third of the server's work for the page.
  const list = useInBrowser() && (
    <ul className="grid grid-cols-[repeat(auto-fill,minmax(18rem,1fr))] gap-x-8 pb-1">
      {OUTCOME_ORDER.flatMap(having).map(({ rule, outcome }) => (
        <li key={rule} className="flex min-h-7 items-center justify-between gap-2">
          <RuleLink rule={rule} />
          <StatusBadge status={outcome} />
        </li>
      ))}
    </ul>
  );
  if (folded)
    return (
      <Card title={summary} folded>
        {list}
      </Card>
    );
  return (
    <div className="border-t px-4 py-2 first:border-t-0">
      <Disclosure summary={summary}>{list}</Disclosure>
    </div>
  );
}
