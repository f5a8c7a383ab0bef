'use client';

import { Siren } from 'lucide-react';
import type { ReactNode } from 'react';
import * as z from 'zod';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import { useKept } from '@/lib/client/use-kept';
import type { ChangeDetail } from '@/lib/contract/changes';
import { Button } from '../ui/button';
import { TextArea } from '../ui/field';
import { ErrorNotice, Notice } from '../ui/notice';
import { Sentences } from '../ui/text';
import { Time } from '../ui/time';

function OwedReview({ change }: { change: ChangeDetail }): ReactNode {
  const [comment, setComment] = useKept(`break-glass-review-${change.id}`, z.string(), '');
  const review = useAction((justified: boolean) =>
    api('POST', `/changes/${change.id}/break-glass-review`, { justified, comment }),
  );
  if (change.unmet.reviewBreakGlass.length > 0) {
    return <p>It is in the inbox of each reviewer who did not write or start this change.</p>;
  }
  const disabled = review.busy || !comment.trim();
  return (
    <div className="mt-1 flex flex-col gap-2">
      <TextArea
        shared
        label="What your review found"
        rows={2}
        value={comment}
        onValue={setComment}
      />
      <ErrorNotice error={review.error} />
      <div className="flex flex-wrap gap-2">
        <Button disabled={disabled} onClick={() => review.run(true)}>
          It was justified
        </Button>
        <Button variant="danger" disabled={disabled} onClick={() => review.run(false)}>
          It was not justified
        </Button>
      </div>
    </div>
  );
}

export function BreakGlassNotice({ change }: { change: ChangeDetail }): ReactNode {
  if (!change.breakGlass) return null;
  const { by, at, reason, waived, review } = change.breakGlass;
  const outcome = review ? (review.justified ? 'justified' : 'not justified') : 'a review is owed';
  return (
    <Notice
      tone={review?.justified ? 'neutral' : 'warn'}
      icon={Siren}
      title={`Started with break-glass: ${outcome}`}
    >
      <p className="whitespace-pre-line">
        {by.name}, <Time at={at} />: {reason}
      </p>
      <p className="text-muted">What was skipped:</p>
      <Sentences items={waived.map(({ cause }) => cause)} />
      {review ? (
        <p className="whitespace-pre-line">
          Reviewed by {review.by.name}, <Time at={review.at} />: {review.comment}
        </p>
      ) : (
        <OwedReview change={change} />
      )}
    </Notice>
  );
}
