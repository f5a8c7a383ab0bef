import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { RevisionComparison } from '@/lib/contract/review';
import type { Finding, PlanComparison, StepDifference } from '@/lib/core/model';
import { RuleLink, stepAnchor } from '../plan/findings';
import { Diff } from '../ui/code';
import { Card, Disclosure } from '../ui/layout';
import { StatusBadge } from '../ui/status';
import { Prose } from '../ui/text';

const STEPS_SHOWN_OPEN = 1;
const FIELDS_SHOWN = 3;
const STEP_NEWS = { added: 'was added', moved: 'was moved', edited: 'differs' };

function Field({ name, before, after }: PlanComparison['fields'][number]): ReactNode {
  return (
    <p className="wrap-anywhere whitespace-pre-line">
      <span className="font-medium">{name}</span>
      {!after && ' (removed)'}
      {before && <del className="text-muted block">{before}</del>}
      {after && <ins className="block no-underline">{after}</ins>}
    </p>
  );
}

function FindingNews({ news, finding }: { news: string; finding: Finding }): ReactNode {
  return (
    <p className="leading-6">
      <span className="font-medium">{news}: </span>
      {finding.severity === 'block' && <StatusBadge status="block" />}{' '}
      <RuleLink rule={finding.rule} /> <Prose text={finding.message} />
    </p>
  );
}

function StepNews({ change, id, number, title, patch }: StepDifference): ReactNode {
  const caption =
    change === 'removed' ? (
      `The former step ${number} was removed`
    ) : (
      <>
        <a href={`#${stepAnchor(id)}`} className="link">
          Step {number}
        </a>{' '}
        {STEP_NEWS[change]}
        {change === 'moved' && patch && ', and differs'}
      </>
    );
  if (patch) return <Diff caption={caption} patch={patch} />;
  return (
    <p>
      {caption}: <Prose text={title} />
    </p>
  );
}

export function SinceRevision({ comparison }: { comparison: RevisionComparison }): ReactNode {
  if (!comparison.differences) return null;
  const { fields, steps, findings } = comparison.differences;
  const moreFields = fields.slice(FIELDS_SHOWN);
  return (
    <Card id="since" title={`What changed since revision ${comparison.since}`}>
      {fields.slice(0, FIELDS_SHOWN).map((field) => (
        <Field key={field.name} {...field} />
      ))}
      {moreFields.length > 0 && (
        <Disclosure summary={`Also changed: ${moreFields.map(({ name }) => name).join(', ')}`}>
          {moreFields.map((field) => (
            <Field key={field.name} {...field} />
          ))}
        </Disclosure>
      )}
      {findings.added.map((finding) => (
        <FindingNews key={finding.id} news="New" finding={finding} />
      ))}
      {findings.gone.map((finding) => (
        <FindingNews key={finding.id} news="Gone" finding={finding} />
      ))}
      {steps.length === 0 ? (
        <p className="text-muted">Every step is the same.</p>
      ) : (
        <Disclosure
          summary={count(steps.length, 'step differs', 'steps differ')}
          open={steps.length <= STEPS_SHOWN_OPEN}
        >
          {steps.map((step) => (
            <StepNews key={`${step.change} ${step.id}`} {...step} />
          ))}
        </Disclosure>
      )}
    </Card>
  );
}
