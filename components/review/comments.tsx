'use client';

import { MessageSquare } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import * as z from 'zod';
import { api } from '@/lib/client/api';
import { useAction } from '@/lib/client/hooks';
import { useKept } from '@/lib/client/use-kept';
import type { Page } from '@/lib/contract/common';
import type { Comment } from '@/lib/contract/review';
import { stepAnchor } from '../plan/findings';
import { Button } from '../ui/button';
import { TextArea } from '../ui/field';
import { Card } from '../ui/layout';
import { ErrorNotice } from '../ui/notice';
import { NextPage } from '../ui/table';
import { Prose } from '../ui/text';
import { Time } from '../ui/time';

/** Where a new comment goes. Null for someone who may not write one. */
export type Target = { changeId: string; revision: number; step?: string } | null;

function useKeptComment(target: Target): [string, (text: string | null) => void] {
  return useKept(`comment-${target?.changeId}-${target?.step ?? ''}`, z.string(), '');
}

function CommentList({ comments, onStep }: { comments: Comment[]; onStep?: boolean }): ReactNode {
  if (comments.length === 0) return null;
  return (
    <ol aria-label="Comments" className="flex flex-col gap-3">
      {comments.toReversed().map(({ id, by, at, revision, step, text }) => (
        <li key={id} className="border-accent/50 border-l-2 pl-3">
          <p className="text-muted text-[13px]">
            <span className="text-ink font-medium">{by.name}</span>, <Time at={at} />, on revision{' '}
            {revision}
            {step && !onStep && (
              <a href={`#${stepAnchor(step.id)}`} className="link block w-fit">
                <Prose text={step.title} />
              </a>
            )}
          </p>
          <p className="wrap-anywhere whitespace-pre-wrap">
            <Prose text={text} />
          </p>
        </li>
      ))}
    </ol>
  );
}

function CommentForm({
  target,
  onDone,
}: {
  target: NonNullable<Target>;
  onDone?(): void;
}): ReactNode {
  const { changeId, ...place } = target;
  const [text, setText] = useKeptComment(target);
  const send = useAction(async () => {
    await api('POST', `/changes/${changeId}/comments`, { ...place, text });
    setText(null);
    onDone?.();
  });
  return (
    <div className="flex flex-col gap-2">
      <TextArea
        shared
        label={place.step ? 'Comment on this step' : 'Comment on the plan'}
        className="*:field-sizing-content"
        rows={1}
        autoFocus={Boolean(place.step)}
        value={text}
        onValue={setText}
      />
      <ErrorNotice error={send.error} />
      <div className="flex gap-2 empty:hidden">
        {text && (
          <Button disabled={!text.trim()} busy={send.busy} onClick={() => send.run()}>
            Post comment
          </Button>
        )}
        {onDone && !text && (
          <Button variant="quiet" onClick={onDone}>
            Close
          </Button>
        )}
      </div>
    </div>
  );
}

export function StepComments({
  comments,
  target,
}: {
  comments: Comment[];
  target: Target;
}): ReactNode {
  const [writing, setWriting] = useState(false);
  return (
    <>
      <CommentList comments={comments} onStep />
      {target && writing && <CommentForm target={target} onDone={() => setWriting(false)} />}
      {target && !writing && (
        <button
          type="button"
          onClick={() => setWriting(true)}
          className="text-muted hover:text-ink flex min-h-6 w-fit items-center gap-1 text-[13px] font-medium"
        >
          <MessageSquare className="size-3.5" />
          {comments.length > 0 ? 'Reply' : 'Comment'}
        </button>
      )}
    </>
  );
}

/** Every comment, on any step or revision, oldest first. */
export function Conversation({
  comments,
  target,
}: {
  comments: Page<Comment>;
  target: Target;
}): ReactNode {
  if (comments.items.length === 0 && !target) return null;
  return (
    <Card id="comments" title={comments.items.length > 0 && 'Comments'} flush>
      <div className="flex flex-col gap-4 px-4 py-3">
        <CommentList comments={comments.items} />
        {target && <CommentForm target={target} />}
      </div>
      <NextPage cursor={comments.nextCursor} />
    </Card>
  );
}
