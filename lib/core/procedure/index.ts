import { describeCluster } from '../cluster';
import { buildPlan } from '../compose/build-plan';
import type { Change, StepEntry } from '../model/change';
import type { Cluster } from '../model/cluster';
import type { Plan } from '../model/plan';
import { InputError } from '../model/problem';
import type { ProcedureMark, ProcedureRequest, ProcedureResult } from '../model/procedure';
import { findRelease } from '../releases';
import { operationsForSameEnd } from './same-end-state';
import { splitPasted } from './split';

type Placed = Omit<ProcedureMark, 'step' | 'findings'> & { entry: StepEntry };

function readParts(
  { parts }: ProcedureRequest,
  cluster: Cluster,
): { placed: Placed[]; passedOver: ProcedureResult['passedOver'] } {
  const placed: Placed[] = [];
  const passedOver: ProcedureResult['passedOver'] = [];
  for (const [part, content] of parts.entries()) {
    if ('hosts' in content) {
      const lastLine = content.hosts.trimEnd().split('\n').length;
      placed.push({ part, firstLine: 1, lastLine, entry: content });
      continue;
    }
    const pasted = splitPasted(content.shell);
    passedOver.push(...pasted.passedOver.map((line) => ({ part, line })));
    for (const { text, firstLine, lastLine, promptHost } of pasted.commands) {
      // The controller is often a cluster host too; a playbook's prompt says nothing of its hosts.
      const isOnHost =
        promptHost && cluster.rolesOf(promptHost).length > 0 && !text.includes('ansible');
      placed.push({
        part,
        firstLine,
        lastLine,
        entry: { run: text, on: isOnHost ? promptHost : undefined },
      });
    }
  }
  return { placed, passedOver };
}

function marksOf(placed: readonly Placed[], plan: Plan): ProcedureMark[] {
  return placed.map(({ entry, ...place }, index) => {
    const step = plan.steps[index]!.id;
    return {
      ...place,
      step,
      findings: plan.findings.filter((one) => one.step === step).map(({ id }) => id),
    };
  });
}

/** Checks pasted shell text, and plans the same end state the right way. */
export function checkProcedure(request: ProcedureRequest): ProcedureResult {
  const { parts, title = 'Pasted procedure', unreachable, ...common } = request;
  const cluster = describeCluster(request.inventory, findRelease(request.tag, request.treatAs));
  const { placed, passedOver } = readParts(request, cluster);
  if (!placed.some(({ entry }) => 'run' in entry)) {
    throw new InputError({ cause: 'No command was found in the procedure.', path: ['parts'] });
  }

  const change: Change = { title, unreachable, steps: placed.map(({ entry }) => entry) };
  const checked = buildPlan({ ...common, change });
  const result = { change, plan: checked.plan, marks: marksOf(placed, checked.plan), passedOver };
  const operations = operationsForSameEnd(cluster, checked);
  if (operations.length === 0) return result;

  const suggested: Change = { title, unreachable, operations };
  try {
    return {
      ...result,
      suggestion: { change: suggested, plan: buildPlan({ ...common, change: suggested }).plan },
    };
  } catch (error) {
    // The verdict on the procedure stands even where its end state cannot be planned.
    if (error instanceof InputError) return { ...result, noSuggestionBecause: error.message };
    throw error;
  }
}
