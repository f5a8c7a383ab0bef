import { RotateCcw, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { Draft, DraftStep } from '@/lib/contract/draft';
import { generatedEntry, isEdited } from '@/lib/contract/draft-steps';
import { foldWaves, type FoldedSteps, type Step } from '@/lib/core/model';
import { HostNames } from '../plan/host-names';
import { stepsSummary } from '../plan/steps-card';
import { Button } from '../ui/button';
import { Card } from '../ui/layout';
import { Prose } from '../ui/text';
import { AddStep } from './own-step';
import { editSteps, entriesOf } from './step-entries';
import { StepRow } from './step-row';
import type { Editor } from './use-editor';

interface StepEditorProps {
  editor: Editor;
  clusterId: string;
  inventoryUrl: string;
}

function OmittedSteps({ editor, entries }: { editor: Editor; entries: DraftStep[] }): ReactNode {
  const listed = new Set(entries.map(({ key }) => key));
  const omitted = (editor.planned?.omittedSteps ?? []).filter(({ id }) => !listed.has(id));
  if (!editor.draft.steps || omitted.length === 0) return null;

  // A step goes back behind the nearest one that the planner has before it.
  function putBack(step: { id: string; title: string }): void {
    const order = editor.planned?.generatedOrder ?? [];
    const before = order.slice(0, order.indexOf(step.id)).findLast((id) => listed.has(id));
    const place = entries.findIndex(({ key }) => key === before) + 1;
    editSteps(editor, entries.toSpliced(place, 0, generatedEntry(step)));
  }
  return (
    <div className="bg-sunken border-b px-4 py-3">
      <h3 className="font-semibold">Generated steps that your list leaves out</h3>
      <ul aria-label="Steps left out">
        {omitted.map((step) => (
          <li key={step.id} className="flex items-center justify-between gap-3 pt-1">
            <span>
              <Prose text={step.title} />
            </span>
            <Button icon={Undo2} className="shrink-0" onClick={() => putBack(step)}>
              Put back
            </Button>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** Resetting drops typed commands, so it can be taken back until the list is edited again. */
function ResetButton({ editor: { draft, edit } }: { editor: Editor }): ReactNode {
  const [dropped, setDropped] = useState<Pick<Draft, 'steps' | 'stepsWrittenFor'>>();
  if (!draft.steps) {
    return (
      dropped && (
        <Button variant="quiet" icon={Undo2} onClick={() => edit(dropped)}>
          Undo the reset
        </Button>
      )
    );
  }
  return (
    <Button
      icon={RotateCcw}
      onClick={() => {
        setDropped({ steps: draft.steps, stepsWrittenFor: draft.stepsWrittenFor });
        edit({ steps: null, stepsWrittenFor: undefined });
      }}
    >
      Reset to generated
    </Button>
  );
}

type Repeats = FoldedSteps<Step>['repeats'];

/** For each step of a wave that repeats an earlier one, all the waves that do. */
function repeatsByStep(steps: Step[]): Map<string, Repeats> {
  return new Map(
    foldWaves(steps).flatMap(({ repeats }) =>
      repeats.flatMap((wave) => wave.steps.map(({ id }) => [id, repeats])),
    ),
  );
}

function FoldedWaves({ repeats, onShow }: { repeats: Repeats; onShow(): void }): ReactNode {
  return (
    <li className="flex flex-wrap items-center justify-between gap-2 px-4 py-2">
      <span>
        The same in {count(repeats.length, 'more wave')}, on{' '}
        <HostNames names={repeats.flatMap(({ wave }) => wave.hosts)} />
      </span>
      <Button variant="quiet" onClick={onShow}>
        Show their steps
      </Button>
    </li>
  );
}

export function StepEditor({ editor, clusterId, inventoryUrl }: StepEditorProps): ReactNode {
  const { planned } = editor;
  const plan = planned?.result?.plan;
  const entries = entriesOf(editor);
  const stepFor = (entry: DraftStep): string | undefined =>
    entry.type === 'generated' ? entry.id : planned?.ownStepIds[entry.key];
  const [isUnfolded, setUnfolded] = useState(false);
  // What the author has edited stays in view.
  const isFolded = !isUnfolded && !entries.some(isEdited);
  const repeated = repeatsByStep(plan && isFolded ? plan.steps : []);

  return (
    <Card
      id="steps"
      title="Steps"
      flush
      aside={
        <>
          {plan && entries.length > 0 && stepsSummary(plan)}
          <ResetButton editor={editor} />
        </>
      }
    >
      <OmittedSteps editor={editor} entries={entries} />
      <ol aria-label="Steps" className="divide-y border-b empty:hidden">
        {entries.map((entry) => {
          const repeats = repeated.get(entry.key);
          if (repeats?.[0]?.steps[0]?.id === entry.key)
            return (
              <FoldedWaves key={entry.key} repeats={repeats} onShow={() => setUnfolded(true)} />
            );
          if (repeats) return null;
          const step = plan?.steps.find(({ id }) => id === stepFor(entry));
          return (
            <StepRow
              key={entry.key}
              {...{ editor, clusterId, inventoryUrl, entries, entry }}
              planned={plan && step && { plan, step }}
            />
          );
        })}
      </ol>
      <div className="flex flex-col gap-3 p-4">
        <p className="text-muted">
          {entries.length === 0
            ? 'The steps appear here once there is an operation. A change can also be made of your own steps alone.'
            : 'Steps that you move, delete or type are checked like generated ones.'}
        </p>
        <AddStep
          clusterId={clusterId}
          earlier={entries}
          onAdd={(entry) => editSteps(editor, [...entries, entry])}
        />
      </div>
    </Card>
  );
}
