import { useQuery } from '@tanstack/react-query';
import { Undo2, WandSparkles } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import type { Draft, DraftFix, DraftFixes } from '@/lib/contract/draft';
import type { Finding } from '@/lib/core/model';
import { Button, buttonClass } from '../ui/button';
import type { Editor } from './use-editor';

const WANTS_EVIDENCE = ['evidence-missing', 'evidence-stale'];

interface Fixes {
  /** The button that fixes a finding, where there is one. */
  below(finding: Finding): ReactNode;
  undo: ReactNode;
}

export function useFixes(
  { draft, edit, check, current, version }: Editor,
  changeId: string,
): Fixes {
  const findings = check?.result?.plan.findings ?? [];
  const { data } = useQuery({
    queryKey: ['draft-fixes', changeId, version, findings.map(({ id }) => id)],
    queryFn: () => api<DraftFixes>('GET', `/changes/${changeId}/draft/fixes`),
    enabled: current && findings.some(({ rule }) => !WANTS_EVIDENCE.includes(rule)),
    // The buttons hold still while the title is typed.
    placeholderData: (earlier) => earlier,
  });
  const [applied, setApplied] = useState<{ label: string; before: Draft; after: Draft }>();

  function apply({ label, edit: fields }: DraftFix): void {
    setApplied({ label, before: draft, after: { ...draft, ...fields } });
    edit(fields);
  }

  function below(finding: Finding): ReactNode {
    if (WANTS_EVIDENCE.includes(finding.rule)) {
      return (
        <a href="#evidence" className={`${buttonClass()} self-start`}>
          Add evidence
        </a>
      );
    }
    const fix = data?.fixes.find((one) => one.finding === finding.id);
    return (
      fix && (
        <Button
          icon={WandSparkles}
          className="self-start text-left wrap-anywhere"
          disabled={!current || data?.version !== version}
          onClick={() => apply(fix)}
        >
          {fix.label}
        </Button>
      )
    );
  }

  const canUndo =
    applied?.after.operations === draft.operations && applied.after.steps === draft.steps;
  const undo = canUndo && (
    <p className="text-muted flex items-center justify-between gap-2 text-[13px]">
      <span className="min-w-0">Applied: {applied.label}</span>
      <Button
        variant="quiet"
        icon={Undo2}
        onClick={() => {
          const { operations, steps, stepsWrittenFor } = applied.before;
          edit({ operations, steps, stepsWrittenFor });
        }}
      >
        Undo
      </Button>
    </p>
  );
  return { below, undo };
}
