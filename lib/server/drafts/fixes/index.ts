import type { User } from '@/lib/contract/accounts';
import type { DraftFix, DraftFixes } from '@/lib/contract/draft';
import type { Finding } from '@/lib/core/model';
import { loadChange } from '../../changes/store';
import { audienceOf } from '../../permissions';
import { draftPlanner } from '../planning';
import { draftFor } from '../saving';
import type { Candidate, Situation } from './candidate';
import { commandFixes } from './commands';
import { operationFixes } from './operations';
import { restoreGenerated } from './steps';

/** Each trial is a plan. Findings past these get their fixes once the first are fixed. */
const MOST_TRIALS = 8;

function candidatesFor(situation: Situation): Candidate[] {
  return [operationFixes, restoreGenerated, commandFixes].flatMap((propose) => propose(situation));
}

/** The finding is gone, and not merely reworded; and no rule blocks that did not before. */
function isFixed(finding: Finding, before: Finding[], after: Finding[]): boolean {
  const alike = (all: Finding[]): number => all.filter(({ rule }) => rule === finding.rule).length;
  const blocking = (all: Finding[]): string[] =>
    all.filter(({ severity }) => severity === 'block').map(({ rule }) => rule);
  return (
    !after.some(({ id }) => id === finding.id) &&
    alike(after) < alike(before) &&
    blocking(after).every((rule) => blocking(before).includes(rule))
  );
}

/** One edit for each finding that has a mechanical fix. It is planned before it is offered. */
export async function draftFixes(user: User, changeId: string): Promise<DraftFixes> {
  const row = await loadChange(changeId);
  const { request, stored, plan } = await draftPlanner(row, await draftFor(user, row));
  const audience = audienceOf(user, row.clusterId);
  const { draft } = stored;
  const { result } = plan();
  if (!result) return { version: row.draftVersion, fixes: [] };

  const trials = new Map<string, Finding[] | undefined>();
  function findingsAfter({ edit }: Candidate): Finding[] | undefined {
    const key = JSON.stringify(edit);
    if (!trials.has(key) && trials.size < MOST_TRIALS) {
      trials.set(key, plan(edit).result?.plan.findings);
    }
    return trials.get(key);
  }

  const { findings } = result.plan;
  const fixes = findings.flatMap((finding): DraftFix[] => {
    const chosen = candidatesFor({ finding, draft, result, request, audience }).find(
      (candidate) => {
        if (candidate.unfinished) return true;
        const after = findingsAfter(candidate);
        return after && isFixed(finding, findings, after);
      },
    );
    return chosen ? [{ finding: finding.id, label: chosen.label, edit: chosen.edit }] : [];
  });
  return { version: row.draftVersion, fixes };
}
