'use client';

import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BlockReceipt } from '@/lib/contract/runs';
import type { StepProgress } from '@/lib/core/model';
import { Button } from '../ui/button';
import { CodeBlock } from '../ui/code';
import { TextArea } from '../ui/field';
import { Disclosure } from '../ui/layout';
import { Prose } from '../ui/text';
import { ActButton, Row } from './act-button';
import { Where, type RunProps } from './parts';
import { useKeptText } from './use-kept';

interface CheckBlockProps extends RunProps {
  checks: StepProgress[];
  command: string;
  mayReport: boolean;
  onRead(receipt: BlockReceipt): void;
  onOneAtATime(): void;
}

/** Consecutive checks on one machine: one block to copy, and one box for all that it prints. */
export function CheckBlock(props: CheckBlockProps): ReactNode {
  const { run, controls, checks, command, mayReport, onRead, onOneAtATime } = props;
  const { step: first } = checks[0]!;
  const [output, setOutput] = useKeptText(controls.changeId, first.id);
  async function send(): Promise<void> {
    const receipt = await controls.post<BlockReceipt>('/checks', { output });
    setOutput('');
    onRead(receipt);
  }
  return (
    <>
      <ol aria-label="Checks" className="list-decimal pl-7 wrap-anywhere">
        {checks.map(({ step, number }) => (
          <li key={step.id} value={number ?? undefined} className="marker:text-muted">
            {step.title}
          </li>
        ))}
      </ol>
      <CodeBlock caption={<Where run={run} place={first.where} />} text={command}>
        {/* It scrolls, so that the box for its output stays in sight. */}
        <span
          role="group"
          aria-label="The block"
          tabIndex={0}
          className="block max-h-36 overflow-y-auto"
        >
          {command.split(/(?<=\n)/).map((line, index) => (
            <span key={index} className={line.includes('quorate_mark') ? 'text-muted' : undefined}>
              {line}
            </span>
          ))}
        </span>
      </CodeBlock>
      {mayReport && (
        <>
          <TextArea
            label="Output"
            hint="All that the block prints. Each check is judged by itself. Secrets are masked."
            mono
            rows={5}
            wrap="off"
            value={output}
            onValue={setOutput}
          />
          <Row>
            <ActButton variant="primary" icon={Check} disabled={output.trim() === ''} act={send}>
              Check the output
            </ActButton>
            <Button variant="quiet" onClick={onOneAtATime}>
              One at a time
            </Button>
          </Row>
        </>
      )}
      <Disclosure summary="What each check expects">
        <ol className="list-decimal pl-7 wrap-anywhere">
          {checks.map(({ step, number }) => (
            <li key={step.id} value={number ?? undefined} className="marker:text-muted">
              <Prose text={step.expected} />
            </li>
          ))}
        </ol>
      </Disclosure>
    </>
  );
}
