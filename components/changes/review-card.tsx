'use client';

import { Check, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { count, shortDigest } from '@/lib/client/format';
import { useAction } from '@/lib/client/hooks';
import type { ChangeDetail, NewDecision, RevisionSummary } from '@/lib/contract/changes';
import type { Finding, Plan } from '@/lib/core/model';
import { FindingList, RulesChecked } from '../plan/findings';
import { Button } from '../ui/button';
import { TextArea } from '../ui/field';
import { Card } from '../ui/layout';
import { ErrorNotice, ProblemList } from '../ui/notice';
import { Mono } from '../ui/text';

function GivenReasons({
  finding,
  revision,
}: {
  finding: Finding;
  revision: RevisionSummary;
}): ReactNode {
  return revision.decisions.map(({ id, by, acknowledgements }) => {
    const reason = acknowledgements.find((given) => given.finding === finding.id)?.reason;
    return (
      reason && (
        <p key={id} className="border-line-strong border-l-2 pl-3 whitespace-pre-line">
          <span className="font-medium">Acknowledged by {by.name}:</span> {reason}
        </p>
      )
    );
  });
}

interface ReviewCardProps {
  change: ChangeDetail;
  revision: RevisionSummary;
  plan: Plan;
}

/** The findings, and for a reviewer the decision with a reason beside each finding that needs one. */
export function ReviewCard({ change, revision, plan }: ReviewCardProps): ReactNode {
  const [reasons, setReasons] = useState<Record<string, string>>({});
  const [comment, setComment] = useState('');
  const decide = useAction(async (kind: NewDecision['kind']) => {
    const acknowledgements = Object.entries(reasons).map(([finding, reason]) => ({
      finding,
      reason,
    }));
    const body = { kind, digest: plan.digest, comment, acknowledgements };
    await api('POST', `/changes/${change.id}/decisions`, body);
    setComment('');
  });

  const newest = revision.number === change.revision;
  const mayApprove = newest && change.unmet.approve.length === 0;
  const maySendBack = newest && change.unmet.requestChanges.length === 0;
  const awaited = newest && change.status === 'in-review';

  const below = (finding: Finding): ReactNode => (
    <>
      <GivenReasons finding={finding} revision={revision} />
      {mayApprove && finding.severity === 'acknowledge' && (
        <TextArea
          shared
          label={`Why ${finding.rule} is acceptable`}
          rows={2}
          value={reasons[finding.id] ?? ''}
          onValue={(reason) => setReasons({ ...reasons, [finding.id]: reason })}
        />
      )}
    </>
  );

  return (
    <Card
      id="review"
      title="Findings and review"
      aside={count(plan.findings.length, 'finding')}
      flush
    >
      {plan.findings.length > 0 && (
        <FindingList
          findings={plan.findings}
          steps={plan.steps}
          hostLinks={{ clusterId: change.cluster.id, except: plan.hosts.joining }}
          below={below}
        />
      )}
      <RulesChecked rules={plan.rules} />
      {(awaited || maySendBack) && (
        <div className="flex flex-col gap-3 border-t p-4">
          {awaited && <ProblemList problems={change.unmet.approve} />}
          {maySendBack && (
            <>
              <TextArea
                shared
                label="Comment"
                hint="Needed when you request changes."
                rows={2}
                value={comment}
                onValue={setComment}
              />
              {mayApprove && change.policy.selfApproval && (
                <p className="text-muted">
                  This cluster lets authors approve their own changes. The runbook says when one
                  has.
                </p>
              )}
              <ErrorNotice error={decide.error} />
              <div className="flex flex-wrap items-center gap-2">
                {awaited && (
                  <Button
                    variant="primary"
                    icon={Check}
                    disabled={!mayApprove || decide.busy}
                    onClick={() => decide.run('approve')}
                  >
                    Approve <Mono>{shortDigest(plan.digest)}</Mono>
                  </Button>
                )}
                <Button
                  icon={Undo2}
                  disabled={decide.busy}
                  onClick={() => decide.run('request-changes')}
                >
                  Request changes
                </Button>
              </div>
            </>
          )}
        </div>
      )}
    </Card>
  );
}
