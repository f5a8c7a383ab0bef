import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import type { ChangeDetail } from '@/lib/contract/changes';
import type { Procedure, ProcedureChange, ProcedureCheck } from '@/lib/contract/procedure';
import { noMovesText } from '@/lib/core/model';
import { FindingList } from '../plan/findings';
import { RulesChecked } from '../plan/rules-checked';
import { PlanPictures } from '../plan/plan-pictures';
import { stepsSummary } from '../plan/steps-card';
import { VerdictNotice } from '../plan/verdict';
import { Button } from '../ui/button';
import { Card, Disclosure } from '../ui/layout';
import { ErrorNotice } from '../ui/notice';
import { StatusBadge } from '../ui/status';
import { Prose, Sentences } from '../ui/text';
import { MarkedLines, findingsOf } from './marked-lines';

interface ResultProps {
  clusterId: string;
  /** What was checked, which may be older than what is in the form. */
  procedure: Procedure;
  check: ProcedureCheck;
}

function WayForward({
  clusterId,
  procedure,
  check: { plan, suggestion, noSuggestionBecause },
}: ResultProps): ReactNode {
  const start = useAction(
    (from: ProcedureChange['from']) =>
      api<ChangeDetail>('POST', `/clusters/${clusterId}/procedure-changes`, { ...procedure, from }),
    ({ id }) => `/changes/${id}`,
  );
  return (
    <Card
      title="Quorate’s plan for the same end state"
      aside={suggestion && <StatusBadge status={suggestion.verdict} />}
    >
      {suggestion ? (
        <>
          <Sentences items={suggestion.summary} />
          <Disclosure summary={stepsSummary(suggestion)}>
            <Sentences items={suggestion.steps.map(({ title }) => title)} />
          </Disclosure>
        </>
      ) : (
        <p className="text-muted">
          There is none. <Prose text={noSuggestionBecause ?? noMovesText(plan)} />
        </p>
      )}
      <ErrorNotice error={start.error} />
      <div className="flex flex-wrap gap-2">
        {suggestion && (
          <Button variant="primary" disabled={start.busy} onClick={() => start.run('suggestion')}>
            Start a change from this plan
          </Button>
        )}
        <Button disabled={start.busy} onClick={() => start.run('procedure')}>
          Start a change from my steps
        </Button>
      </div>
    </Card>
  );
}

export function ProcedureResult(props: ResultProps): ReactNode {
  const { procedure, check } = props;
  const marked = new Set(check.marks.flatMap(({ findings }) => findings));
  const general = check.plan.findings.filter(({ id }) => !marked.has(id));

  function inventoryEdit(part: number): ReactNode {
    const ids = check.marks
      .filter((mark) => mark.part === part)
      .flatMap(({ findings }) => findings);
    return (
      <>
        <p className="text-muted px-4">The inventory is edited here.</p>
        {ids.length > 0 && <FindingList findings={findingsOf(check, ids)} />}
      </>
    );
  }

  return (
    <>
      <VerdictNotice {...check.plan} />
      <Card title="Line by line" flush>
        {procedure.parts.map((part, index) => (
          <div key={index} className="border-b py-2">
            {'shell' in part ? (
              <MarkedLines text={part.shell} part={index} check={check} />
            ) : (
              inventoryEdit(index)
            )}
          </div>
        ))}
        {general.length > 0 && (
          <>
            <h3 className="px-4 pt-3 font-semibold">About the whole procedure</h3>
            <FindingList findings={general} />
          </>
        )}
        <RulesChecked rules={check.plan.rules} />
      </Card>
      <PlanPictures {...check} />
      <WayForward {...props} />
    </>
  );
}
