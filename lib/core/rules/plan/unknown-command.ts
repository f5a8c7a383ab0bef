import { counted } from '../../model';
import type { PlanRule } from '../rule';
import { atStep, eventsOf, grouped } from './trace-queries';

export const unknownCommand: PlanRule = {
  id: 'unknown-command',
  title: 'Every command is understood',
  severity: 'acknowledge',
  firesWhen: 'A step of the author’s own cannot be followed. It is never assumed harmless.',
  why: 'The other rules judge only what the simulator could follow. What such a step does to the cluster is for the reviewer to judge.',
  fix: 'Write out variables and conditions, or have the reviewer state why the step is safe.',
  checkPlan({ trace, intent }) {
    if (trace.steps.length === 0) return 'not-applicable';
    const textOf = new Map(trace.steps.map(({ step, text }) => [step.id, text]));
    const byStep = grouped(eventsOf(trace, 'unknown'), ({ step }) => step.id).map((events) => ({
      step: events[0].step,
      reasons: [...new Set(events.map(({ reason }) => reason))].join('; '),
    }));
    // A command of the team's comes again in each wave, and is acknowledged once.
    const keyOf = ({ step, reasons }: (typeof byStep)[number]): string =>
      intent.typed.length > 0 ? `${reasons} ${textOf.get(step.id) ?? step.id}` : step.id;
    return grouped(byStep, keyOf).map(([{ step, reasons }, ...repeats]) => {
      const again = repeats.length > 0 ? ` It runs ${counted(repeats.length, 'more time')}.` : '';
      return atStep(step, `cannot be fully checked: ${reasons}.${again}`, {
        severity: 'acknowledge',
        fix: 'Write it as plain commands with literal names, or have the reviewer state why it is safe.',
      });
    });
  },
};
