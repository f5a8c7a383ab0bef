import { Flag, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Plan } from '@/lib/core/model';
import { Card } from '../ui/layout';
import { Prose } from '../ui/text';
import { stepAnchor } from './findings';

/** The plan without its read-only checks, to find one's way in a long list. */
export function Outline({ plan }: { plan: Plan }): ReactNode {
  return (
    <Card title="Steps that act" flush>
      <ol className="py-1.5 text-[13px]">
        {plan.steps.map(
          (step, index) =>
            step.kind !== 'check' && (
              <li key={step.id}>
                <a
                  href={`#${stepAnchor(step.id)}`}
                  className="hover:bg-sunken flex gap-2.5 px-4 py-1 -outline-offset-2"
                >
                  <span className="text-muted min-w-4 text-right tabular-nums">{index + 1}</span>
                  <span className="min-w-0 flex-1">
                    <Prose text={step.title} />
                    {step.id === plan.pointOfNoReturn && (
                      <span className="text-warn flex items-center gap-1 text-xs font-medium">
                        <Flag className="size-3" /> Point of no return
                      </span>
                    )}
                  </span>
                  {step.hold && (
                    <span className="text-accent flex h-5 items-center gap-1 text-xs">
                      <Hand className="size-3" /> Hold
                    </span>
                  )}
                </a>
              </li>
            ),
        )}
      </ol>
    </Card>
  );
}
