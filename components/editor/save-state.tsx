'use client';

import { Check, CloudOff, LoaderCircle } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { problemsOf } from '@/lib/client/api';
import { readBackup, writeBackup } from '@/lib/client/draft-saver';
import { useInBrowser } from '@/lib/client/hooks';
import type { ChangeDetail } from '@/lib/contract/changes';
import type { Draft } from '@/lib/contract/draft';
import { NewChangeButton } from '../changes/new-change';
import { Button } from '../ui/button';
import { Notice, ProblemList } from '../ui/notice';
import { Clashes } from './clashes';
import type { Editor } from './use-editor';

export function SaveStatus({ status }: Pick<Editor, 'status'>): ReactNode {
  const unsaved = status !== 'saved' && status !== 'saving';
  return (
    <span
      role="status"
      className={`inline-flex items-center gap-1.5 text-[13px] ${unsaved ? 'text-bad font-medium' : 'text-muted'}`}
    >
      {status === 'saved' && <Check />}
      {status === 'saving' && <LoaderCircle className="animate-spin" />}
      {unsaved && <CloudOff />}
      {unsaved ? 'Not saved' : status === 'saved' ? 'Saved' : 'Saving…'}
    </span>
  );
}

function SaveAsNew({ change, draft }: { change: ChangeDetail; draft: Draft }): ReactNode {
  return (
    <NewChangeButton
      clusterId={change.cluster.id}
      label="Save mine as a new change"
      draft={() => draft}
      onCreated={() => writeBackup(change.id, null)}
    />
  );
}

function Trouble({ editor, change }: { editor: Editor; change: ChangeDetail }): ReactNode {
  const { status, error, rival, merged, resolve } = editor;
  if (rival) {
    return (
      <Notice
        tone="bad"
        role="alert"
        title="Someone else changed the same thing. Your edit is not saved yet."
      >
        <Clashes clashes={rival.clashes} />
        <p>Your other edits and theirs are kept either way.</p>
        <div className="mt-1 flex flex-wrap gap-2">
          <Button onClick={() => resolve('mine')}>Keep mine</Button>
          <Button onClick={() => resolve('theirs')}>Take theirs</Button>
          <SaveAsNew change={change} draft={editor.draft} />
        </div>
      </Notice>
    );
  }
  if (!error) {
    const title =
      'This draft now also holds edits that were saved elsewhere. Read it again before you submit.';
    return merged && <Notice tone="info" role="status" title={title} />;
  }
  if (status === 'failed') {
    return (
      <Notice tone="bad" role="alert" title={error.message}>
        <p>
          What you type is kept in this tab, and is saved as soon as that works again.{' '}
          {error.code === 'unauthenticated' && (
            <a href="/sign-in" target="_blank" className="link">
              Sign in again in another tab.
            </a>
          )}
        </p>
      </Notice>
    );
  }
  return (
    <Notice tone="bad" role="alert" title={error.message}>
      <ProblemList problems={problemsOf(error)} />
      <p>What you typed is still below.</p>
      <div className="mt-1 flex flex-wrap gap-2">
        <SaveAsNew change={change} draft={editor.draft} />
      </div>
    </Notice>
  );
}

/** Scrolls into view when saving stops, as the author may be typing far below. */
export function SaveTrouble(props: { editor: Editor; change: ChangeDetail }): ReactNode {
  const place = useRef<HTMLDivElement>(null);
  const isStuck = props.editor.status === 'conflict';
  useEffect(() => {
    if (isStuck) place.current?.scrollIntoView({ block: 'nearest' });
  }, [isStuck]);
  return (
    <div ref={place} className="empty:hidden">
      <Trouble {...props} />
    </div>
  );
}

/** Text that this tab still holds for a draft that has since been submitted or cancelled. */
export function StrandedEdits({ change }: { change: ChangeDetail }): ReactNode {
  const [discarded, setDiscarded] = useState(false);
  const backup = useInBrowser() && !discarded ? readBackup(change.id) : undefined;
  if (!backup) return null;
  return (
    <Notice
      tone="warn"
      title="This tab holds edits that were not saved before the draft was closed."
    >
      <div className="mt-1 flex flex-wrap gap-2">
        <SaveAsNew change={change} draft={backup.draft} />
        <Button
          onClick={() => {
            writeBackup(change.id, null);
            setDiscarded(true);
          }}
        >
          Discard them
        </Button>
      </div>
    </Notice>
  );
}
