import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ApiProblem } from '@/lib/contract/common';
import { ProblemList } from '../ui/notice';

export const fieldAnchor = (field: string): string => `field-${field}`;

export function FieldProblems({
  field,
  problems,
}: {
  field: string;
  problems: ApiProblem[];
}): ReactNode {
  if (problems.length === 0) return null;
  return (
    <div id={fieldAnchor(field)} className="text-warn flex scroll-mt-48 gap-1.5 text-[13px]">
      <CircleAlert className="mt-0.5" />
      <ProblemList problems={problems} />
    </div>
  );
}
