import type { CheckedBundle } from '../bundle/load';
import { UNCHECKED_NOTE } from '../bundle/signature';
import type { RunOptions } from './options';

function windowFault({ plan: { window } }: CheckedBundle, now: number): string | undefined {
  if (!window || (now >= Date.parse(window.start) && now < Date.parse(window.end)))
    return undefined;
  return `The window is from ${window.start} to ${window.end}, and this controller’s clock says ${new Date(now).toISOString()}. --outside-window REASON starts all the same.`;
}

/** What stands in for the dashboard's start gate when there is no dashboard. */
export function offlineFaults(
  bundle: CheckedBundle,
  options: RunOptions,
  isNew: boolean,
): string[] {
  const unproven = {
    none: 'This bundle is an unapproved draft. Export an approved one from the dashboard, or pass --allow-unapproved.',
    unchecked: UNCHECKED_NOTE,
    valid: undefined,
  }[bundle.state];
  const faults = [
    bundle.plan.verdict === 'blocked' && 'The plan is blocked, and nothing overrides that.',
    !options.allowUnapproved && unproven,
    isNew && !options.outsideWindow && windowFault(bundle, Date.now()),
  ];
  return faults.filter((fault) => typeof fault === 'string');
}

/** The gates that the operator chose to pass, for the record. */
export function waivers(bundle: CheckedBundle, options: RunOptions): string[] {
  const notes = [
    options.allowUnapproved && bundle.state !== 'valid' && 'The runner was not shown an approval.',
    options.allowModifiedKubespray && 'The Kubespray checkout was allowed to differ from its tag.',
    options.outsideWindow && `Allowed to start outside the window: ${options.outsideWindow}`,
  ];
  return notes.filter((note) => typeof note === 'string');
}
