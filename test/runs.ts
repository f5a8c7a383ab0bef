// A run held in memory.
import { controllerInventory, currentStep, RunFold, toEvent } from '@/lib/core/carry';
import { buildPlan } from '@/lib/core/plan';
import { requestFor } from './plans';
import { passingOutput, passingReports, report } from './run-output';

export function runOf(change, cluster = {}) {
  return runFor(requestFor(Array.isArray(change) ? { operations: change } : change, cluster));
}

export function runFor(request) {
  const { plan, inventories: steps } = buildPlan(request);
  const fold = new RunFold(plan);
  const run = {
    plan,
    request,
    progress: fold.progress,
    inventories: { base: request.inventory, steps },
    events: [],
    now: () => currentStep(fold.progress),
    send(type, fields = {}, { by = 'operator', source = 'browser' } = {}) {
      const full = report(type, { step: run.now()?.step.id, ...fields });
      if (/^(paused|resumed|hosts-deferred|started)$/.test(type)) delete full.step;
      if (type === 'step-finished') full.output ??= '';
      const event = toEvent(
        plan,
        run.progress,
        full,
        controllerInventory(run.progress, run.inventories),
      );
      run.events.push({
        sequence: run.events.length + 1,
        source,
        actor: { id: by, name: by },
        event,
      });
      fold.apply(event);
      return event;
    },
    finish: (output, more = {}) => run.send('step-finished', { output, ...more }).verdict,
    pass: () => run.finish(passingOutput(run.now().step)),
    /** Passes every step before the one with this id, or all of them. */
    passUntil(id?) {
      while (run.now() && run.now().step.id !== id) {
        const { step, awaitsGo } = run.now();
        if (awaitsGo) run.send('go');
        for (const { type, ...fields } of passingReports(step)) run.send(type, fields);
        if (run.now()?.step.id === step.id)
          throw new Error(`${step.id} did not pass: ${run.now().verdict?.result.summary}`);
      }
      if (id && !run.now()) throw new Error(`The plan has no step ${id}.`);
      return run;
    },
  };
  return run;
}
