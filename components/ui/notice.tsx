import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { problemsOf } from '@/lib/client/api';
import { capitalised } from '@/lib/client/format';
import type { ApiProblem } from '@/lib/contract/common';
import { Diff } from './code';
import { TONES, type Tone } from './status';
import { Location, Prose } from './text';

interface NoticeProps {
  tone: Tone;
  title: ReactNode;
  icon?: LucideIcon;
  role?: 'alert' | 'status';
  children?: ReactNode;
}

export function Notice({ tone, title, icon, role, children }: NoticeProps): ReactNode {
  const Icon = icon ?? TONES[tone].icon;
  return (
    <div role={role} className={`flex gap-2.5 rounded-lg border px-3 py-2.5 ${TONES[tone].fill}`}>
      <Icon className={`mt-0.5 ${TONES[tone].text}`} />
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <p className={`font-semibold ${TONES[tone].text}`}>{title}</p>
        {children}
      </div>
    </div>
  );
}

/** A cause that opens with a host's or a variable's name keeps its case. */
const asSentence = (cause: string): string =>
  /^(an?|at|the|this|there|it|no|say) /.test(cause) ? capitalised(cause) : cause;

export function ProblemList({ problems }: { problems: ApiProblem[] }): ReactNode {
  if (problems.length === 0) return null;
  return (
    <ul className="flex flex-col gap-1">
      {problems.map(({ file, line, cause, code }, index) => (
        <li key={index} className="whitespace-pre-line">
          {file && <Location file={file} line={line} />}{' '}
          {code === 'diff' ? (
            <Diff caption="The difference" patch={cause} />
          ) : (
            <Prose text={asSentence(cause)} />
          )}
        </li>
      ))}
    </ul>
  );
}

export function ErrorNotice({ error }: { error: Error | null }): ReactNode {
  if (!error) return null;
  return (
    <Notice tone="bad" role="alert" title={error.message}>
      <ProblemList problems={problemsOf(error)} />
    </Notice>
  );
}
