import { eventText, listed, type Plan, type RecordedEvent, type RunProgress } from '../../model';
import { endedRun } from './ended';
import { needsSecondPerson } from './gates';
import { factText } from './moves';
import { RunFold } from './progress';
import { currentStep, findStep, isSettled, stepLabel } from './steps';
import { afterOwed } from './waves';

export interface Deviation {
  at: string;
  by: string;
  text: string;
}

/** `progress` is the run just before the event. */
function ofStep(
  plan: Plan,
  progress: RunProgress,
  events: readonly RecordedEvent[],
  recorded: RecordedEvent,
): string[] {
  const { event, source } = recorded;
  const target = 'step' in event && event.step ? findStep(progress, event.step) : undefined;
  if (!target) return [];
  const label = stepLabel(target);
  const isFirstTry = target.attempts === 0;
  const now = currentStep(progress);
  // The checks of a block are pasted together, whichever of them fails.
  const isOfABlock = source === 'browser' && target.step.kind === 'check';
  // A journal may go on past a step that ended well, and whose output is yet to be read here.
  const isAnyTime = isOfABlock || target.step.task === 'after-wave';
  const isEarly = now && now !== target && now.state !== 'to-confirm' && !isAnyTime;
  const liberties = [
    ...(target.awaitsGo && isFirstTry ? [`${label} was run without a go.`] : []),
    ...(isFirstTry && isEarly && !isSettled(target)
      ? [`${label} was run before ${stepLabel(now).toLowerCase()} was finished.`]
      : []),
    ...(progress.status === 'paused' &&
    target.state === 'pending' &&
    target.step.task !== 'after-wave'
      ? [`${label} was begun while the run was paused.`]
      : []),
  ];
  switch (event.type) {
    case 'step-started':
      if (isFirstTry || (target.step.kind === 'check' && target.state === 'pending'))
        return liberties;
      return [`${label} was run again${event.only ? `, on ${listed(event.only)} only` : ''}.`];
    case 'step-finished':
      return event.verdict.state === 'failed'
        ? [...liberties, `${label} failed. ${event.verdict.result.summary}`]
        : liberties;
    case 'step-failed':
      return [`${label} failed: ${event.reason}`];
    case 'step-confirmed':
      return target.state === 'interrupted'
        ? [`${label} was found done, and not repeated. ${event.note ?? ''}`.trim()]
        : liberties;
    case 'step-interrupted':
      return [`${label} was interrupted.`];
    case 'step-overridden':
      return [`${label} was overridden: ${event.reason}`];
    case 'go':
      if (source === 'browser' || !needsSecondPerson({ plan, progress, events }, event.step))
        return [];
      return source === 'journal'
        ? [
            `The second person’s go for ${label.toLowerCase()} was typed on the controller${event.by ? ` as “${event.by}”` : ', with no name'}, and not given signed in.`,
          ]
        : [];
    default:
      return [];
  }
}

function ofRun(plan: Plan, progress: RunProgress, { event }: RecordedEvent): string[] {
  switch (event.type) {
    case 'started':
      return [
        ...(event.offline
          ? [
              'The run began offline, so the age of the evidence and the cluster lock were not checked.',
            ]
          : []),
        ...(event.freeze ? [`The run began during a freeze: ${event.freeze}`] : []),
        ...(event.breakGlassReason
          ? [`The run began by breaking the glass: ${event.breakGlassReason}`]
          : []),
        ...(plan.window && Date.parse(event.at) < Date.parse(plan.window.start)
          ? ['The run began before its window.']
          : []),
      ];
    case 'hosts-deferred':
      return [`Deferred ${event.hosts.join(', ')}: ${event.reason}`];
    case 'runner-ousted':
      return [`The run was taken over from the runner ${event.label}, which had gone silent.`];
    case 'closed':
    case 'abandoned': {
      const { facts } = endedRun(plan, progress, [event])!;
      const words = facts.filter(({ basis }) => basis === 'stated').map(factText);
      const owed = afterOwed(progress);
      return [
        ...(event.type === 'abandoned' ? [eventText(event)] : []),
        ...(owed ? [`${stepLabel(owed)}, which goes after each wave, was not run.`] : []),
        ...(words.length > 0 ? [`Stated, and not shown by a check: ${words.join('; ')}.`] : []),
        ...(event.inventoryKept
          ? [
              'The stored inventory had changed since the plan was made, and was left as it is. Import the controller’s.',
            ]
          : []),
      ];
    }
    default:
      return [];
  }
}

/** Everything that did not go as approved, in the order in which it happened. */
export function deviations(plan: Plan, events: readonly RecordedEvent[]): Deviation[] {
  const fold = new RunFold(plan);
  const windowEnd = Date.parse(plan.window?.end ?? '');
  const firstLate = events.find(
    ({ event }) => event.type.startsWith('step-') && Date.parse(event.at) > windowEnd,
  );
  return events.flatMap((recorded) => {
    const texts = [
      ...(recorded === firstLate ? ['The work went on past the end of the window.'] : []),
      ...ofStep(plan, fold.progress, events, recorded),
      ...ofRun(plan, fold.progress, recorded),
    ];
    fold.apply(recorded.event);
    return texts.map((text) => ({ at: recorded.event.at, by: recorded.actor.name, text }));
  });
}
