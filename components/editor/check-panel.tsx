import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { count } from '@/lib/client/format';
import { useAction } from '@/lib/client/hooks';
import type { ChangeDetail } from '@/lib/contract/changes';
import { FindingList } from '../plan/findings';
import { RulesChecked } from '../plan/rules-checked';
import { VerdictNotice } from '../plan/verdict';
import { Button } from '../ui/button';
import { Card } from '../ui/layout';
import { ErrorNotice, Notice, ProblemList } from '../ui/notice';
import { StatusBadge } from '../ui/status';
import { useFixes } from './fixes';
import { SaveStatus } from './save-state';
import type { Editor } from './use-editor';

interface Props {
  editor: Editor;
  change: ChangeDetail;
}

function Answer({ editor }: { editor: Editor }): ReactNode {
  const { check, checkError, status } = editor;
  if (status === 'held') {
    return (
      <Notice tone="warn" title="Not saved: what you typed seems to hold a secret">
        <p>Take it out, and the draft saves again.</p>
        <Button className="self-start" onClick={editor.saveAnyway}>
          It is no secret: save
        </Button>
      </Notice>
    );
  }
  if (checkError) return <ErrorNotice error={checkError} />;
  if (status === 'failed' || status === 'conflict') {
    return <Notice tone="neutral" title="Not checked: the draft is not saved" />;
  }
  if (!check) return <Notice tone="neutral" title="Checking…" />;
  return (
    <>
      {check.result && <VerdictNotice {...check.result.plan} standing={check.standing} />}
      {check.problems.length > 0 && (
        <Notice tone="neutral" title={check.result ? 'Before you submit' : 'Not checked yet'}>
          <ProblemList problems={check.problems} />
        </Notice>
      )}
    </>
  );
}

export function CheckPanel({ editor, change }: Props): ReactNode {
  const { check, current, version, status } = editor;
  const plan = check?.result?.plan;
  const fixes = useFixes(editor, change.id);
  const submit = useAction(() =>
    api('POST', `/changes/${change.id}/submit`, { version, digest: plan?.digest }).catch(
      (error) => {
        editor.recheck();
        throw error;
      },
    ),
  );
  return (
    <Card id="checks" title="Can this run?" aside={<SaveStatus status={status} />} flush>
      <div aria-busy={!current} aria-live="polite" className="flex flex-col gap-3 p-4">
        <div className={`flex flex-col gap-3 ${current || status === 'held' ? '' : 'grayscale'}`}>
          <Answer editor={editor} />
        </div>
        {fixes.undo}
        <ErrorNotice error={submit.error} />
        <Button
          variant={plan?.verdict === 'blocked' ? 'plain' : 'primary'}
          icon={Send}
          disabled={!current || !plan || check.problems.length > 0}
          busy={submit.busy}
          onClick={() => submit.run()}
        >
          Submit for review
        </Button>
      </div>
      {plan && (
        <div className="border-t">
          {plan.findings.length > 0 && (
            <FindingList
              findings={plan.findings}
              standing={check.standing}
              steps={plan.steps}
              below={fixes.below}
              hostLinks={{ clusterId: change.cluster.id, except: plan.hosts.joining }}
            />
          )}
          <RulesChecked rules={plan.rules} />
        </div>
      )}
    </Card>
  );
}

/** On a phone the findings are below the form, so their gist stays in view. */
export function CheckBar({ editor: { check, current, status } }: { editor: Editor }): ReactNode {
  const plan = current ? check?.result?.plan : undefined;
  const isAnswered = plan?.findings.every(
    ({ id, severity }) =>
      severity === 'note' || check?.standing?.some(({ finding }) => finding === id),
  );
  return (
    <div className="bg-surface sticky bottom-0 -mx-4 flex items-center gap-3 border-t px-4 py-2 lg:hidden">
      <StatusBadge status={isAnswered ? 'ready' : (plan?.verdict ?? 'unchecked')} />
      <a href="#checks" className="link mr-auto whitespace-nowrap">
        {plan ? count(plan.findings.length, 'finding') : 'Why'}
      </a>
      <SaveStatus status={status} />
    </div>
  );
}
