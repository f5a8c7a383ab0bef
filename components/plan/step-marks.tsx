// The parts of a step in the lists that give it a line or two.
import { Flag, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Plan, Step } from '@/lib/core/model';
import { CodeLine } from '../ui/code';
import { Badge } from '../ui/status';

export function StepMarks({ plan, step }: { plan: Plan; step: Step }): ReactNode {
  return (
    <>
      {step.hold && <Badge word="Hold" tone="info" icon={Hand} />}
      {plan.pointOfNoReturn === step.id && (
        <Badge word="Point of no return" tone="warn" icon={Flag} />
      )}
      {step.origin === 'author' && <span className="text-muted text-xs">Author’s own</span>}
      {step.wave && plan.steps.some(({ wave }) => wave && wave.number > 1) && (
        <span className="text-muted text-xs">Wave {step.wave.number}</span>
      )}
      {step.optional && <span className="text-muted text-xs">Optional</span>}
    </>
  );
}

export function CommandLine({ step }: { step: Extract<Step, { command: string }> }): ReactNode {
  const { where, command } = step;
  const place = where.on === 'hosts' ? `root on ${where.hosts.join(', ')}` : 'controller';
  return <CodeLine place={place} text={command} />;
}
