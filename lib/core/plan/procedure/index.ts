import {
  describeCluster,
  findRelease,
  limitError,
  LIMITS,
  refuseTooManyLines,
} from '../../inventory';
import {
  InputError,
  type Change,
  type Plan,
  type ProcedureMark,
  type ProcedurePart,
  type ProcedureRequest,
  type ProcedureResult,
} from '../../model';
import { buildPlan } from '../build-plan';
import { refuseLargeChange } from '../change-size';
import { readParts, type Placed } from './entries';
import { operationsForSameEnd } from './same-end-state';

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

function refuseLargeParts(parts: readonly ProcedurePart[]): void {
  const pasted = parts.flatMap((part) => ('shell' in part ? [part.shell] : [])).join('\n');
  if (pasted.length > LIMITS.pastedText) throw limitError('pastedText');
  if (pasted.split(/\r\n?|\n/, LIMITS.pastedLines + 1).length > LIMITS.pastedLines) {
    throw limitError('pastedLines');
  }
  refuseTooManyLines(parts.flatMap((part) => ('hosts' in part ? [part.hosts] : [])));
}

/** Checks pasted shell text, and plans the same end state the right way. */
export function checkProcedure(request: ProcedureRequest): ProcedureResult {
  const { parts, title = 'Pasted procedure', unreachable, ...common } = request;
  refuseLargeParts(parts);
  const cluster = describeCluster(request.inventory, findRelease(request.tag, request.treatAs));
  const { placed, passedOver } = readParts(parts, cluster);
  if (!placed.some(({ entry }) => 'run' in entry)) {
    throw new InputError({ cause: 'No command was found in the procedure.', path: ['parts'] });
  }

  const change: Change = { title, unreachable, steps: placed.map(({ entry }) => entry) };
  refuseLargeChange(change);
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
