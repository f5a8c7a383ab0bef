'use client';

import { Check, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import * as z from 'zod';
import { api } from '@/lib/client/api';
import { count, shortDigest } from '@/lib/client/format';
import { useAction } from '@/lib/client/hooks';
import { useKept } from '@/lib/client/use-kept';
import type { ChangeDetail, NewDecision, RevisionSummary } from '@/lib/contract/changes';
import type { StandingAcknowledgement } from '@/lib/contract/standing';
import { uncheckedText, type Plan } from '@/lib/core/model';
import { ReviewFindings, openFindings } from '../review/findings';
import { Button } from '../ui/button';
import { TextArea } from '../ui/field';
import { Card } from '../ui/layout';
import { ErrorNotice, ProblemList } from '../ui/notice';
import { StatusBadge } from '../ui/status';
import { Mono } from '../ui/text';

interface ReviewCardProps {
  change: ChangeDetail;
  revision: RevisionSummary;
  plan: Pick<Plan, 'digest' | 'verdict' | 'findings' | 'steps' | 'hosts'>;
  standing: StandingAcknowledgement[];
}

function Verdict({ plan, standing }: ReviewCardProps): ReactNode {
  if (plan.verdict === 'blocked') return <StatusBadge status="blocked" />;
  const isOwed = openFindings(plan.findings, standing).some(
    ({ severity }) => severity === 'acknowledge',
  );
  if (isOwed) return <StatusBadge status="needs-acknowledgement" />;
  return <StatusBadge status={uncheckedText(plan.findings) ? 'unchecked' : 'ready'} />;
}

/** The findings, and for a reviewer the decision with a reason beside each finding that needs one. */
export function ReviewCard(props: ReviewCardProps): ReactNode {
  const { change, revision, plan, standing } = props;
  // By finding, so that a reason also outlives a new revision that has the same finding.
  const [reasons, setReasons] = useKept(
    `reasons-${change.id}`,
    z.record(z.string(), z.string()),
    {},
  );
  const [comment, setComment] = useKept(`decision-${change.id}`, z.string(), '');
  const decide = useAction(async (kind: NewDecision['kind']) => {
    const acknowledgements = openFindings(plan.findings, standing).flatMap(({ id }) =>
      reasons[id] ? { finding: id, reason: reasons[id] } : [],
    );
    const body = { kind, digest: plan.digest, comment, acknowledgements };
    await api('POST', `/changes/${change.id}/decisions`, body);
    setComment(null);
    if (kind === 'approve') setReasons(null);
  });

  const newest = revision.number === change.revision;
  const mayApprove = newest && change.unmet.approve.length === 0;
  const maySendBack = newest && change.unmet.requestChanges.length === 0;
  const awaited = newest && change.status === 'in-review';
  // The notice above the page already lists why a plan is out of date.
  const obstacles = change.unmet.approve.filter(
    ({ code }) => !change.stale.some((cause) => cause.code === code),
  );

  return (
    <Card
      id="review"
      title={plan.findings.length > 0 ? count(plan.findings.length, 'finding') : 'No findings'}
      aside={awaited && change.stale.length === 0 && <Verdict {...props} />}
      flush
    >
      <ReviewFindings
        plan={plan}
        clusterId={change.cluster.id}
        decisions={revision.decisions}
        standing={standing}
        reasons={mayApprove ? reasons : undefined}
        onReason={(id, reason) => setReasons({ ...reasons, [id]: reason })}
      />
      {(awaited || maySendBack) && (
        <div className="bg-surface bottom-0 flex flex-col gap-2 rounded-b-lg border-t px-4 py-3 first:border-t-0 lg:sticky">
          {awaited && <ProblemList problems={obstacles} />}
          {maySendBack && (
            <>
              <TextArea
                shared
                label="Comment"
                hideLabel
                className="*:field-sizing-content"
                placeholder="Comment (needed to request changes)"
                rows={1}
                value={comment}
                onValue={setComment}
              />
              {mayApprove && change.policy.selfApproval && (
                <p className="text-muted text-[13px]">
                  This cluster lets authors approve their own changes. The runbook says when one
                  has.
                </p>
              )}
              <ErrorNotice error={decide.error} />
              <div className="flex flex-wrap items-center gap-2 text-[13px] *:px-2!">
                {awaited && (
                  <Button
                    variant="primary"
                    icon={Check}
                    disabled={!mayApprove}
                    busy={decide.busy}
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
