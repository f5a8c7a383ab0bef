// The as-run record: what was run, by whom and when, what it printed, and what differed from the plan.
import {
  capitalised,
  endingWord,
  eventText,
  STEP_STATE_LABEL,
  type Plan,
  type RecordedEvent,
  type RunbookContext,
  type RunProgress,
  type StepProgress,
} from '../../model';
import {
  durationText,
  placeText,
  SIGNATURES,
  windowText,
  type Block,
  type Fact,
  type RunbookDocument,
  type Section,
} from '../../render';
import { deviations } from './deviations';
import { endedRun, leftCordoned, leftStopped } from './ended';
import { factsSoFar } from './facts';
import { hostsByOutcome, movesOf, outcomeText } from './moves';
import { RunFold } from './progress';
import { findStep } from './steps';

const LAST_LINES_PRINTED = 60;

export interface AsRun {
  plan: Plan;
  progress: RunProgress;
  events: readonly RecordedEvent[];
  /** Masked, by the `sequence` of the event that reported it. */
  outputs: ReadonlyMap<number, string>;
  context: Pick<RunbookContext, 'changeId' | 'cluster' | 'revision' | 'author' | 'approvals'>;
}

const MARK = { running: 'RUNNING', paused: 'PAUSED', closed: 'AS RUN', abandoned: 'ABANDONED' };
const SOURCE = { browser: '', runner: ' (runner)', journal: ' (journal)' };

const timeText = (at: string): string =>
  `${new Date(at).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
const stamp = ({ event, actor, source }: RecordedEvent): string =>
  `${timeText(event.at)}, ${actor.name}${SOURCE[source]}`;

function summary({ plan, progress, events, context }: AsRun): Section {
  const last = events.findLast(
    ({ event }) => event.type === 'closed' || event.type === 'abandoned',
  );
  const ending = last && 'moves' in last.event ? last.event : undefined;
  const ended = endedRun(plan, progress, ending ? [ending] : []);
  const moves = ended?.moves ?? movesOf(plan, progress, factsSoFar(plan, progress));
  const outcomes = hostsByOutcome(moves, progress).map(({ outcome, hosts }): Fact => [
    capitalised(outcome),
    hosts.join(', '),
  ]);
  const approvals = context.approvals?.map(({ by, at }) => `${by}, ${timeText(at)}`);
  const facts: (readonly [string, string | undefined])[] = [
    ['Outcome', `${outcomeText(plan, moves, progress)}.${ending ? '' : ' The run has not ended.'}`],
    ...outcomes,
    ['Left cordoned', (ended && leftCordoned(ended).join(', ')) || undefined],
    ['Left stopped', (ended && leftStopped(ended).join(', ')) || undefined],
    ['Cluster', context.cluster],
    ['Window', plan.window && windowText(plan.window)],
    ['Started', stamp(events[0]!)],
    [ending ? endingWord(ending) : 'Closed', last && stamp(last)],
    ['Took part', [...new Set(events.map(({ actor }) => actor.name))].join(', ')],
    ['Author', context.author],
    ['Approved by', approvals?.join('; ') || 'Nobody'],
    [
      'Stored inventory',
      ending && (ending.inventoryRevision ? `Revision ${ending.inventoryRevision}` : 'Unchanged'),
    ],
    ['Kubespray', plan.kubespray.tag],
    ['Plan digest', `\`${plan.digest}\``],
  ];
  return {
    heading: 'Summary',
    blocks: [{ type: 'facts', facts: facts.filter((fact): fact is Fact => fact[1] !== undefined) }],
  };
}

function deviationSection({ plan, events }: AsRun): Section {
  const rows = deviations(plan, events).map(({ at, by, text }) => [timeText(at), by, text]);
  const table: Block = { type: 'table', head: ['When', 'Who', 'What'], rows };
  return {
    heading: 'Deviations',
    blocks: [rows.length > 0 ? table : { type: 'paragraph', text: 'None.' }],
  };
}

function outputBlocks(output: string | undefined): Block[] {
  if (!output) return [];
  const lines = output.trimEnd().split('\n');
  const cut = lines.length - LAST_LINES_PRINTED;
  const note: Block[] =
    cut > 0
      ? [
          {
            type: 'paragraph',
            text: `The last ${LAST_LINES_PRINTED} of ${lines.length} lines. The run’s page has the rest.`,
          },
        ]
      : [];
  return [
    ...note,
    { type: 'code', language: 'text', text: lines.slice(-LAST_LINES_PRINTED).join('\n') },
  ];
}

function commandBlock({ step }: StepProgress): Block | undefined {
  if (step.kind === 'manual') return undefined;
  return step.kind === 'inventory'
    ? { type: 'code', language: 'diff', text: step.patch }
    : { type: 'code', language: 'sh', text: step.command };
}

/** Each step's events, with the command as it stood at every attempt. */
function stepStories({ plan, events, outputs }: AsRun): Map<string, Block[]> {
  const fold = new RunFold(plan);
  const stories = new Map<string, Block[]>();
  const shown = new Map<string, string>();
  for (const recorded of events) {
    const { event } = recorded;
    if (event.type === 'step-started') fold.apply(event);
    const target = 'step' in event && event.step ? findStep(fold.progress, event.step) : undefined;
    if (target) {
      const blocks = stories.get(target.step.id) ?? [];
      const command = /^step-(started|finished|confirmed|failed)$/.test(event.type)
        ? commandBlock(target)
        : undefined;
      if (command?.type === 'code' && shown.get(target.step.id) !== command.text) {
        shown.set(target.step.id, command.text);
        blocks.push(command);
      }
      blocks.push(
        { type: 'paragraph', text: `${stamp(recorded)}: ${eventText(event)}` },
        ...outputBlocks(outputs.get(recorded.sequence)),
      );
      stories.set(target.step.id, blocks);
    }
    if (event.type !== 'step-started') fold.apply(event);
  }
  return stories;
}

function stepSection(run: AsRun): Section {
  const stories = stepStories(run);
  const blocks = run.progress.steps.flatMap((one): Block[] => {
    const { step, number, state, startedAt, endedAt } = one;
    const minutes = Math.round((Date.parse(endedAt ?? '') - Date.parse(startedAt ?? '')) / 60_000);
    const took =
      minutes >= 0
        ? ` Took ${minutes === 0 ? 'under a minute' : durationText(minutes)}; estimated ${durationText(step.estimatedMinutes)}.`
        : '';
    const status = state === 'pending' ? 'Not run' : STEP_STATE_LABEL[state];
    const story: Block[] = [
      { type: 'paragraph', text: `${status}. ${placeText(step.where, run.plan)}.${took}` },
      ...(stories.get(step.id) ?? []),
    ];
    if (number === null)
      return [{ type: 'warning', label: 'ADDED STEP', text: step.title }, ...story];
    return [{ type: 'step', number, title: step.title, blocks: story, isRecord: true }];
  });
  return { heading: 'Steps', startsPage: true, blocks };
}

function journalSection({ events }: AsRun): Section {
  const rows = events
    .filter(({ event }) => !('step' in event && event.step))
    .map((recorded) => [stamp(recorded), eventText(recorded.event)]);
  return { heading: 'The run', blocks: [{ type: 'table', head: ['When and who', 'What'], rows }] };
}

export function asRunDocument(run: AsRun): RunbookDocument {
  const { changeId, cluster, revision } = run.context;
  return {
    title: `As run: ${run.plan.title}`,
    header: [changeId, cluster, revision && `revision ${revision}`].filter(Boolean).join(' · '),
    mark: run.events.some(({ event }) => event.type === 'abandoned' && event.afterWave)
      ? 'STOPPED'
      : MARK[run.progress.status],
    digest: run.plan.digest,
    sections: [
      summary(run),
      deviationSection(run),
      journalSection(run),
      stepSection(run),
      { heading: 'Sign-off', keepsTogether: true, blocks: [SIGNATURES] },
    ],
  };
}
