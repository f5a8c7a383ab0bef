import { ArrowDown, ArrowUp, BetweenHorizontalStart, PencilLine, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { DraftStep } from '@/lib/contract/draft';
import { isEdited } from '@/lib/contract/draft-steps';
import type { Plan, Step } from '@/lib/core/model';
import { StepBody } from '../plan/step-body';
import { StepFrame } from '../plan/step-list';
import { IconButton } from '../ui/button';
import { CONTROL } from '../ui/field';
import { FieldProblems } from './field-problems';
import { GeneratedStepFields } from './generated-step';
import { AddStep, OWN_TITLES, OwnStepFields } from './own-step';
import { editSteps, moved } from './step-entries';
import type { Editor } from './use-editor';

const MOST_MINUTES = 10_000;

interface EstimateProps {
  editor: Editor;
  stepKey: string;
  builtIn: number;
}

function Estimate({ editor: { draft, edit }, stepKey, builtIn }: EstimateProps): ReactNode {
  function setMinutes(typed: string): void {
    const others = Object.entries(draft.estimates).filter(([id]) => id !== stepKey);
    const minutes = Math.min(MOST_MINUTES, Number(typed.replace(/\D/g, '')));
    edit({
      estimates: Object.fromEntries(/\d/.test(typed) ? [...others, [stepKey, minutes]] : others),
    });
  }
  return (
    <label className="text-muted mr-2 flex items-center gap-1.5 text-xs">
      Estimate
      <input
        inputMode="numeric"
        className={`${CONTROL} text-ink w-12! px-1.5! text-right`}
        placeholder={String(builtIn)}
        value={draft.estimates[stepKey] ?? ''}
        onChange={({ target }) => setMinutes(target.value)}
      />
      min
    </label>
  );
}

interface StepRowProps {
  editor: Editor;
  clusterId: string;
  inventoryUrl: string;
  entries: DraftStep[];
  entry: DraftStep;
  planned?: { plan: Plan; step: Step };
}

export function StepRow({
  editor,
  clusterId,
  inventoryUrl,
  entries,
  entry,
  planned,
}: StepRowProps): ReactNode {
  const [inserting, setInserting] = useState(false);
  const [editing, setEditing] = useState(isEdited(entry));
  const index = entries.indexOf(entry);
  const number = index + 1;
  const put = (...instead: DraftStep[]): void =>
    editSteps(editor, entries.toSpliced(index, 1, ...instead));
  const moveTo = (to: number): void => editSteps(editor, moved(entries, index, to));
  const generated = entry.type === 'generated';

  const controls = (
    <div className="flex flex-wrap items-center max-sm:pl-9">
      {planned && (
        <Estimate editor={editor} stepKey={entry.key} builtIn={planned.step.estimatedMinutes} />
      )}
      <IconButton
        icon={ArrowUp}
        label={`Move step ${number} up`}
        disabled={index === 0}
        onClick={() => moveTo(index - 1)}
      />
      <IconButton
        icon={ArrowDown}
        label={`Move step ${number} down`}
        disabled={number === entries.length}
        onClick={() => moveTo(index + 1)}
      />
      <IconButton
        icon={PencilLine}
        label={`Edit step ${number}`}
        aria-expanded={editing}
        disabled={!generated || !(planned || isEdited(entry))}
        onClick={() => setEditing(!editing)}
      />
      <IconButton
        icon={BetweenHorizontalStart}
        label={`Insert a step after step ${number}`}
        aria-expanded={inserting}
        onClick={() => setInserting(!inserting)}
      />
      <IconButton icon={Trash2} label={`Delete step ${number}`} onClick={() => put()} />
    </div>
  );

  return (
    <StepFrame
      number={number}
      title={planned?.step.title ?? (generated ? entry.title : OWN_TITLES[entry.type])}
      planned={planned}
      controls={controls}
    >
      <OwnStepFields entry={entry} revision={editor.check?.inventoryRevision} onChange={put} />
      {generated && editing && (
        <GeneratedStepFields
          entry={entry}
          step={planned?.step}
          command={editor.planned?.generatedCommands[entry.id]}
          onChange={put}
        />
      )}
      <FieldProblems field={entry.key} problems={editor.problemsAt(entry.key)} />
      {planned && (
        <StepBody
          step={planned.step}
          inventoryUrl={inventoryUrl}
          hideInstruction={entry.type === 'run'}
        />
      )}
      {inserting && (
        <AddStep
          clusterId={clusterId}
          earlier={entries.slice(0, number)}
          onAdd={(added) => {
            setInserting(false);
            put(entry, added);
          }}
        />
      )}
    </StepFrame>
  );
}
