import type { EventOf, RunEvent, StepState } from './run';

export const STEP_STATE_LABEL: Record<StepState, string> = {
  pending: 'To do',
  running: 'Running',
  passed: 'Passed',
  done: 'Done',
  'to-confirm': 'To be read',
  unclear: 'Cannot tell',
  failed: 'Failed',
  interrupted: 'Interrupted',
  overridden: 'Overridden',
  skipped: 'Skipped',
};

const withWords = (what: string, words?: string): string =>
  words ? `${what}: ${words}` : `${what}.`;

/** One line for the run's page and its record. It does not name the step. */
export function eventText(event: RunEvent): string {
  switch (event.type) {
    case 'step-started':
      return event.only ? `Started, on ${event.only.join(', ')} only.` : 'Started.';
    case 'step-finished': {
      const { state, result } = event.verdict;
      return state === 'to-confirm' ? 'Ended.' : `${STEP_STATE_LABEL[state]}. ${result.summary}`;
    }
    case 'step-confirmed':
      return withWords('Confirmed as expected', event.note);
    case 'step-failed':
      return withWords('Failed', event.reason);
    case 'step-interrupted':
      return 'Interrupted: nobody saw it end.';
    case 'step-overridden':
      return withWords('Overridden', event.reason);
    case 'step-skipped':
      return 'Skipped.';
    case 'go':
      return event.by ? `Go, typed as “${event.by}”.` : 'Go.';
    case 'paused':
      return withWords('Paused', event.reason);
    case 'resumed':
      return 'Resumed.';
    case 'stop-asked':
      return event.afterWave === null
        ? 'The run is to go on after all.'
        : `The run is to stop after wave ${event.afterWave}.`;
    case 'note':
      return withWords('Note', event.text);
    case 'log':
      return 'Output.';
    case 'hosts-deferred':
      return withWords(`Deferred ${event.hosts.join(', ')}`, event.reason);
    case 'started':
      return event.offline ? 'The run began offline.' : 'The run began.';
    case 'runner-joined':
      return `The runner ${event.label} took the run.`;
    case 'runner-ousted':
      return `The silent runner ${event.label} lost the run.`;
    case 'closed':
      return 'The run was closed.';
    case 'abandoned':
      return event.afterWave === undefined
        ? withWords('The run was abandoned', event.reason)
        : event.reason;
    case 'drafted':
      return `A ${event.kind} change was drafted.`;
  }
}

export function endingWord(ending: EventOf<'closed' | 'abandoned'>): string {
  if (ending.type === 'closed') return 'Closed';
  return ending.afterWave === undefined ? 'Abandoned' : 'Stopped';
}
