'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import type { ChangeDetail } from '@/lib/contract/changes';
import type { SavedDraft } from '@/lib/contract/draft';
import { WindowCheck } from '../calendar/window-check';
import { CancelButton } from '../changes/actions';
import { ChangeHeader } from '../changes/header';
import { RevisionHistory } from '../changes/history';
import { RunbookLinks, revisionUrl } from '../changes/runbook-links';
import { SentBack } from '../changes/standing';
import { StateNotice } from '../changes/state-notice';
import { TargetFiles } from '../changes/target';
import { HostChoices, type HostChoice } from '../clusters/host-choices';
import { DrainForecastCard } from '../evidence/drain-forecast';
import { Outline } from '../plan/outline';
import { WhatChanges } from '../plan/pictures';
import { PlanPictures } from '../plan/plan-pictures';
import { Loading, PINNED } from '../ui/layout';
import { ErrorNotice, Notice } from '../ui/notice';
import { About } from './about';
import { CheckBar, CheckPanel } from './check-panel';
import { EvidenceCard } from './evidence-card';
import { FieldProblems } from './field-problems';
import { Groups } from './groups';
import { Operations } from './operations';
import { SaveTrouble } from './save-state';
import { StepEditor } from './step-editor';
import { useEditor } from './use-editor';

function LoadedEditor({ change, saved }: { change: ChangeDetail; saved: SavedDraft }): ReactNode {
  const editor = useEditor(change.id, saved);
  const { draft, check, planned } = editor;
  const url = revisionUrl(change.id, 'draft');
  const drawn = planned?.result;

  return (
    <>
      <ChangeHeader
        change={change}
        title={draft.title.trim() || 'New change'}
        status="draft"
        revision={change.revision + 1}
        actions={
          <>
            {check?.result && <RunbookLinks url={url} hasPatch />}
            <CancelButton change={change} />
          </>
        }
      />
      <SaveTrouble editor={editor} change={change} />
      <SentBack revision={change.revisions[0]} />
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_24rem] lg:grid-rows-[auto_1fr]">
        <div className="flex flex-col gap-4">
          <About editor={editor} />
          <StateNotice state={draft.state} />
          <FieldProblems field="state" problems={editor.problemsAt('state')} />
          <Operations editor={editor} instead={change.target && <TargetFiles change={change} />} />
        </div>
        <div className={`lg:row-span-2 ${PINNED}`}>
          <CheckPanel editor={editor} change={change} />
          {check?.result && (
            <div className="mt-4 max-lg:hidden">
              <Outline plan={check.result.plan} />
            </div>
          )}
        </div>
        <div className="flex flex-col gap-4">
          {drawn && check && !check.result && (
            <Notice tone="neutral" title="The plan below is from before your latest edit." />
          )}
          {drawn && <WhatChanges plan={drawn.plan} />}
          {drawn && <PlanPictures {...drawn} />}
          {drawn?.plan.window && <WindowCheck changeId={change.id} digest={drawn.plan.digest} />}
          {drawn && <DrainForecastCard plan={drawn.plan} />}
          {drawn && <EvidenceCard editor={editor} clusterId={change.cluster.id} />}
          <StepEditor
            editor={editor}
            clusterId={change.cluster.id}
            inventoryUrl={`${url}/inventory`}
          />
          <RevisionHistory change={change} />
        </div>
      </div>
      <CheckBar editor={editor} />
    </>
  );
}

export function DraftEditor({
  change,
  hosts,
  groups,
}: {
  change: ChangeDetail;
  hosts: HostChoice[];
  groups: string[];
}): ReactNode {
  // Fetched here, since a page that the back button restores would hold an older version.
  const { data, error } = useQuery({
    queryKey: ['draft', change.id, change.revision],
    queryFn: () => api<SavedDraft>('GET', `/changes/${change.id}/draft`),
    staleTime: Infinity,
  });
  if (!data) return error ? <ErrorNotice error={error} /> : <Loading />;
  return (
    <Groups value={groups}>
      <LoadedEditor change={change} saved={data} />
      <HostChoices hosts={hosts} />
    </Groups>
  );
}
