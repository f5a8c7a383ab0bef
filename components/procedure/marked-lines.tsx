import { Fragment, type ReactNode } from 'react';
import type { ProcedureCheck } from '@/lib/contract/procedure';
import type { Finding, PassedOver } from '@/lib/core/model';
import { FindingList } from '../plan/findings';

const LINE_TONE = { block: 'bg-bad-soft', acknowledge: 'bg-warn-soft', note: 'bg-accent-soft' };

const PASSED_OVER: Record<PassedOver['as'], string> = {
  note: 'kept as a note',
  output: 'output, kept as a note',
  'too-long': 'not kept: the note is full',
  shell: 'changes the shell',
  markup: 'not a command',
};

/** What became of one line. */
function fateOf({ plan, marks, passedOver }: ProcedureCheck, part: number, line: number): string {
  const passed = passedOver.find((one) => one.part === part && one.line === line);
  if (passed) return PASSED_OVER[passed.as];
  const mark = marks.find(
    (one) => one.part === part && one.firstLine <= line && line <= one.lastLine,
  );
  const index = plan.steps.findIndex(({ id }) => id === mark?.step);
  if (!mark || index < 0) return '';
  const step = `step ${index + 1}`;
  if (line > mark.firstLine) return `${step}, continued`;
  if (mark.isQuestion) return `${step}, not run: a command?`;
  const { where } = plan.steps[index]!;
  if (where.on === 'person') return `${step}, by hand`;
  return where.on === 'hosts' ? `${step}, on ${where.hosts.join(', ')}` : step;
}

/** Most severe first, as in the plan. */
export function findingsOf({ plan }: ProcedureCheck, ids: string[]): Finding[] {
  return plan.findings.filter(({ id }) => ids.includes(id));
}

interface MarkedLinesProps {
  text: string;
  part: number;
  check: ProcedureCheck;
}

/** One part of the procedure, with each finding below the lines that it is about. */
export function MarkedLines({ text, part, check }: MarkedLinesProps): ReactNode {
  const marks = check.marks.filter((mark) => mark.part === part);
  const findingsWhere = (matches: (mark: (typeof marks)[number]) => boolean): Finding[] =>
    findingsOf(
      check,
      marks.filter(matches).flatMap(({ findings }) => findings),
    );

  return text
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((content, index) => {
      const line = index + 1;
      const [worst] = findingsWhere(
        ({ firstLine, lastLine }) => firstLine <= line && line <= lastLine,
      );
      const ending = findingsWhere(({ lastLine }) => lastLine === line);
      const passedOver = check.passedOver.some((each) => each.part === part && each.line === line);
      return (
        <Fragment key={line}>
          <p
            className={`flex gap-3 px-4 py-0.5 font-mono text-[12.5px] leading-5 ${worst ? LINE_TONE[worst.severity] : ''}`}
          >
            <span className="text-muted w-6 shrink-0 text-right select-none">{line}</span>
            <span
              className={`min-w-0 flex-1 wrap-anywhere whitespace-pre-wrap ${passedOver ? 'text-muted' : ''}`}
            >
              {content}
            </span>
            <span className="text-muted font-sans text-xs leading-5">
              {fateOf(check, part, line)}
            </span>
          </p>
          {ending.length > 0 && (
            <div className="border-y last:-mb-2 last:border-b-0 sm:pl-9">
              <FindingList findings={ending} />
            </div>
          )}
        </Fragment>
      );
    });
}
