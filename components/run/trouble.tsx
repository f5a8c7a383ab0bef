import type { ReactNode } from 'react';
import type { RunView } from '@/lib/contract/runs';
import type { HostOutcome, StepProgress } from '@/lib/core/model';
import { CodeBlock } from '../ui/code';
import { Notice } from '../ui/notice';
import { Facts, Mono, Prose } from '../ui/text';
import { Where } from './parts';

const MOST_SHOWN = 12;
const HOST_STATES: [HostOutcome['state'], string][] = [
  ['failed', 'Failed'],
  ['unreachable', 'Unreachable'],
  ['stopped', 'Unfinished'],
  ['finished', 'Finished'],
];

function HostStates({ hosts }: { hosts: HostOutcome[] }): ReactNode {
  const rows = HOST_STATES.map(([state, word]): [string, ReactNode] => {
    const names = hosts.filter((one) => one.state === state).map(({ host }) => host);
    const rest = state !== 'failed' && names.length > 40 ? names.splice(MOST_SHOWN).length : 0;
    return [
      word,
      names.length > 0 && (
        <Mono key={state}>
          {names.join(', ')}
          {rest > 0 && ` and ${rest} more`}
        </Mono>
      ),
    ];
  });
  return <Facts rows={rows} />;
}

/** Why the run has stopped at this step, and what the plan says to do. */
export function Trouble({ run, target }: { run: RunView; target: StepProgress }): ReactNode {
  const { state, verdict, step, only } = target;
  const retry = run.retry?.step === step.id ? run.retry : null;
  if (state === 'running' && only)
    return <Notice tone="info" title={`This attempt is narrowed to ${only.join(', ')}.`} />;
  if (state === 'overridden') {
    return (
      <Notice tone="warn" title="The change stays open until this check passes">
        <p>It was overridden. Fix the cause and run it again, or abandon the run.</p>
      </Notice>
    );
  }
  if (state === 'interrupted') {
    return (
      <Notice tone="warn" role="alert" title="Nobody saw this step end">
        <p>Make sure that it is not still running. {retry?.why}</p>
      </Notice>
    );
  }
  if (!verdict || (state !== 'failed' && state !== 'unclear')) return null;

  const { summary, differences } = verdict.result;
  const isFailed = state === 'failed';
  const isListed = !verdict.hosts && differences.length > (isFailed ? 1 : 0);
  return (
    <Notice
      tone={isFailed ? 'bad' : 'warn'}
      role="alert"
      title={isFailed ? 'This step failed. The run stops here.' : 'This output proves nothing'}
    >
      {verdict.hosts ? (
        <HostStates hosts={verdict.hosts} />
      ) : (
        !(isListed && isFailed) && (
          <p className="wrap-anywhere">
            <Prose text={summary} />
          </p>
        )
      )}
      {isListed && (
        <ul className="list-disc pl-4 wrap-anywhere">
          {differences.slice(0, MOST_SHOWN).map(({ subject, expected, found }, index) => (
            <li key={index}>
              <Mono>{subject}</Mono>: expected {expected}, found {found}.
            </li>
          ))}
          {differences.length > MOST_SHOWN && <li>And {differences.length - MOST_SHOWN} more.</li>}
        </ul>
      )}
      {isFailed && (
        <p className="font-medium">
          <Prose text={step.onFailure} />
        </p>
      )}
      {isFailed && retry && step.kind === 'playbook' && (
        <p>
          {retry.only && `The command below is narrowed to ${retry.only.join(', ')}. `}
          {retry.why}
        </p>
      )}
    </Notice>
  );
}

/** Commands that only read, and show whether a membership change has already happened. */
export function LookFirst({ run }: { run: RunView }): ReactNode {
  return run.retry?.looks.map(({ where, command, expected }) => (
    <div key={command} className="flex flex-col gap-1">
      <CodeBlock
        caption={
          <>
            Look first. <Where run={run} place={where} />
          </>
        }
        text={command}
      />
      <p className="text-muted text-[13px]">
        If the step did its work: <Prose text={expected} />
      </p>
    </div>
  ));
}
