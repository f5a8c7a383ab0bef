import type { ReactNode } from 'react';
import type { RunView } from '@/lib/contract/runs';
import { CodeBlock } from '../ui/code';
import { Notice } from '../ui/notice';
import { stepById, Where } from './parts';

/** The team's command that ends the wave in progress. */
export function AfterOwed({ run, title }: { run: RunView; title: string }): ReactNode {
  const step = run.afterOwed === null ? undefined : stepById(run, run.afterOwed)?.step;
  if (!step || !('command' in step)) return null;
  return (
    <>
      <Notice tone="warn" title={title} />
      <CodeBlock caption={<Where run={run} place={step.where} />} text={step.command} />
    </>
  );
}
