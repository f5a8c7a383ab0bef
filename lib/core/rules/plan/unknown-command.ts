import type { PlanRule } from '../rule';
import { atStep, eventsOf, grouped } from './trace-queries';

export const unknownCommand: PlanRule = {
  id: 'unknown-command',
  title: 'Every command is understood',
  severity: 'acknowledge',
  firesWhen: 'A step of the author’s own cannot be followed. It is never assumed harmless.',
  why: 'The other rules judge only what the simulator could follow. What such a step does to the cluster is for the reviewer to judge.',
  fix: 'Write out variables and conditions, or have the reviewer state why the step is safe.',
  checkPlan({ trace }) {
    if (trace.steps.length === 0) return 'not-applicable';
    return grouped(eventsOf(trace, 'unknown'), ({ step }) => step.id).map((events) => {
      const reasons = [...new Set(events.map(({ reason }) => reason))].join('; ');
      return atStep(events[0].step, `cannot be fully checked: ${reasons}.`, {
        severity: 'acknowledge',
        fix: 'Write it as plain commands with literal names, or have the reviewer state why it is safe.',
      });
    });
  },
};
