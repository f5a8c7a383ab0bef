'use client';

import { FileUp } from 'lucide-react';
import { useState, type ClipboardEvent, type DragEvent, type ReactNode } from 'react';
import { problemsOf } from '@/lib/client/api';
import { Button } from '../ui/button';
import { TextArea } from '../ui/field';
import { FileButton } from '../ui/file-button';
import { Notice, ProblemList } from '../ui/notice';
import { readText } from './read-summary';
import { sizeText } from './sizes';
import { useEvidenceBox, type Outcome, type Progress } from './use-evidence-box';

/** A text field freezes the page on more than this, so a longer paste is sent at once. */
const LONGEST_SHOWN = 500_000;

function ProgressBar({ name, sent, total }: Progress): ReactNode {
  const what = name ?? 'the paste';
  const isSent = sent > 0 && sent >= total;
  const text = isSent
    ? `Comparing ${what} with the inventory…`
    : `Reading ${what}: ${sizeText(sent)} of ${sizeText(total)}`;
  return (
    <div className="flex flex-col gap-1">
      <progress
        aria-label="Reading the evidence"
        className="h-2 w-full"
        max={total || 1}
        value={isSent ? undefined : sent}
      />
      <p className="text-muted text-xs tabular-nums">{text}</p>
    </div>
  );
}

function OutcomeNotice({ outcome }: { outcome: Outcome }): ReactNode {
  const { name } = outcome;
  if ('error' in outcome) {
    const problems = problemsOf(outcome.error).map(({ cause, line }) => ({
      cause: line ? `Line ${line}: ${cause}` : cause,
    }));
    return (
      <Notice tone="bad" role="alert" title={`Nothing was added${name ? ` from ${name}` : ''}`}>
        {problems.length > 0 ? <ProblemList problems={problems} /> : <p>{outcome.error.message}</p>}
      </Notice>
    );
  }
  const { read, warnings } = outcome.added;
  const fresh = read.filter(({ outdated }) => !outdated);
  const outdated = read.filter((one) => one.outdated);
  return (
    <Notice
      tone={warnings.length > 0 || fresh.length === 0 ? 'warn' : 'info'}
      role="status"
      title={`Read ${name ?? 'the paste'}`}
    >
      {fresh.length > 0 && <p>{readText(fresh)}</p>}
      {outdated.length > 0 && (
        <p>Not used, as newer output is here already: {readText(outdated)}</p>
      )}
      <ProblemList problems={warnings} />
    </Notice>
  );
}

interface EvidenceBoxProps {
  clusterId: string;
  rows?: number;
  onAdded?(): void;
}

/** The one box: paste or drop any output, and the server works out what it is. */
export function EvidenceBox({ clusterId, rows = 4, onAdded }: EvidenceBoxProps): ReactNode {
  const { progress, busy, outcomes, send } = useEvidenceBox(clusterId, onAdded);
  const [text, setText] = useState('');
  const [dragging, setDragging] = useState(false);

  async function sendText(): Promise<void> {
    if (busy || !text.trim()) return;
    if (await send([text])) setText((now) => (now === text ? '' : now));
  }
  function dragOver(event: DragEvent): void {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    setDragging(true);
  }
  function drop(event: DragEvent): void {
    setDragging(false);
    const files = [...event.dataTransfer.files];
    if (files.length === 0) return;
    event.preventDefault();
    void send(files);
  }
  function paste(event: ClipboardEvent): void {
    const pasted = event.clipboardData.getData('text');
    if (pasted.length <= LONGEST_SHOWN) return;
    event.preventDefault();
    void send([pasted]);
  }

  return (
    <div
      role="group"
      aria-label="Add evidence"
      aria-busy={busy}
      className={`flex flex-col gap-3 rounded-md ${dragging ? 'outline-accent outline-2 outline-offset-4 outline-dashed' : ''}`}
      onDragOver={dragOver}
      onDragLeave={() => setDragging(false)}
      onDrop={drop}
    >
      <TextArea
        label="Paste output, or drop files"
        hint="From the collect script, etcdctl or kubectl. Prompts and several outputs at once are fine."
        placeholder="$ etcdctl endpoint health --cluster -w json"
        mono
        wrap="off"
        rows={rows}
        value={text}
        onValue={setText}
        onPaste={paste}
        onKeyDown={({ key, ctrlKey, metaKey }) => {
          if (key === 'Enter' && (ctrlKey || metaKey)) void sendText();
        }}
      />
      <div className="flex flex-wrap gap-2">
        <Button variant="primary" busy={busy} disabled={!text.trim()} onClick={sendText}>
          Add evidence
        </Button>
        <FileButton icon={FileUp} label="Choose files" multiple onFiles={send} />
      </div>
      {progress && <ProgressBar {...progress} />}
      {outcomes.map((outcome, index) => (
        <OutcomeNotice key={index} outcome={outcome} />
      ))}
    </div>
  );
}
