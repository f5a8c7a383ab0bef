'use client';

import { useQuery, useQueryClient } from '@tanstack/react-query';
import { Bot } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import type { RunLog } from '@/lib/contract/runs';
import { AskDialog } from '../ui/ask-dialog';
import { Notice } from '../ui/notice';
import { Time } from '../ui/time';
import { Row } from './act-button';
import type { RunProps } from './parts';

const LOG_MS = 1_000;
const CHUNKS_KEPT = 500;

export function RunnerNotice({ run, controls, mayRun }: RunProps & { mayRun: boolean }): ReactNode {
  const { label, by, alive, seenAt } = run.lease!;
  if (alive)
    return (
      <Notice
        tone="info"
        icon={Bot}
        title={`The runner ${label} is carrying this out, for ${by.name}.`}
      />
    );
  return (
    <Notice tone="warn" role="alert" title={`The runner ${label} has gone silent`}>
      <p>
        It was last heard at <Time at={seenAt} />. It may be dead, or only cut off and still at
        work. Starting it again resumes the run.
      </p>
      <Row>
        {mayRun && (
          <AskDialog
            label="Take over"
            question="Take the run over by hand?"
            confirm="It has stopped: take over"
            onConfirm={() => controls.post('/lease/release', { takeOver: true })}
          >
            <p>
              Look on {label} first. If ansible-playbook is still running there, wait for it. If the
              runner did more than this page shows, upload its journal instead.
            </p>
          </AskDialog>
        )}
      </Row>
    </Notice>
  );
}

export function OutputBox({ label, text }: { label: string; text: string }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  useEffect(() => {
    if (follows.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [text]);
  return (
    <pre
      ref={box}
      role="group"
      aria-label={label}
      tabIndex={0}
      className="bg-sunken max-h-80 overflow-auto rounded-md border px-3 py-2 font-mono text-xs leading-5"
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        follows.current = scrollHeight - scrollTop - clientHeight < 24;
      }}
    >
      {text}
    </pre>
  );
}

/** The end of what the runner has streamed for a step. */
export function LiveLog({
  changeId,
  stepId,
  live,
}: {
  changeId: string;
  stepId: string;
  live?: boolean;
}): ReactNode {
  const client = useQueryClient();
  const queryKey = ['run-log', changeId, stepId];
  const { data = [] } = useQuery({
    queryKey,
    staleTime: 0,
    refetchInterval: live ? LOG_MS : false,
    async queryFn() {
      const known = client.getQueryData<RunLog['chunks']>(queryKey) ?? [];
      const query = new URLSearchParams({
        step: stepId,
        after: String(known.at(-1)?.sequence ?? 0),
        tail: String(known.length === 0),
      });
      const { chunks } = await api<RunLog>('GET', `/changes/${changeId}/run/log?${query}`);
      return [...known, ...chunks].slice(-CHUNKS_KEPT);
    },
  });
  if (data.length === 0) return null;
  return <OutputBox label="The runner’s log" text={data.map(({ text }) => text).join('')} />;
}
