import { countTogether, editInventory, type Tally } from '../inventory';
import {
  followOperations,
  InputError,
  type DraftStep,
  type Inventory,
  type PlanRequest,
  type StepEntry,
} from '../model';
import { editedStep, hostsTextStep, inventoryStep, manualStep, runStep } from './own-steps';

/** A planner's inventory edit that has been moved is made again, on the inventory that it now meets. */
function replay(step: DraftStep, before: Inventory): DraftStep {
  if (step.kind !== 'inventory' || step.before === before) return step;
  return { ...step, before, after: editInventory(before, step.edits ?? []) };
}

class Arrangement {
  readonly steps: DraftStep[] = [];
  private inventory: Inventory;
  /** Of the author's hosts files. */
  private readonly tally: Tally = {};
  private readonly unused: Map<string, DraftStep>;

  constructor(
    private readonly request: PlanRequest,
    generated: readonly DraftStep[],
  ) {
    this.inventory = request.inventory;
    this.unused = new Map(generated.map((step) => [step.id, step]));
  }

  append(entry: StepEntry, index: number): void {
    const step = this.stepFor(entry, `own:${index + 1}`);
    if (step.kind === 'inventory') this.inventory = step.after;
    this.steps.push(step);
  }

  private stepFor(entry: StepEntry, id: string): DraftStep {
    if ('run' in entry) return runStep(id, entry);
    if ('manual' in entry) return manualStep(id, entry);
    if ('hosts' in entry) {
      return countTogether(() => hostsTextStep(id, this.inventory, entry.hosts), this.tally);
    }
    if ('inventory' in entry) {
      const source = this.request.stepInventories?.get(entry.inventory);
      if (!source) throw new InputError({ cause: `the file ${entry.inventory} was not supplied` });
      return inventoryStep(id, this.inventory, source);
    }
    const step = this.unused.get(entry.generated);
    if (!step) {
      const cause = `the operations give no step "${entry.generated}", or it is listed twice. Delete it, or go back to the generated steps`;
      throw new InputError({ cause });
    }
    this.unused.delete(entry.generated);
    return replay(entry.edit ? editedStep(step, entry.edit) : step, this.inventory);
  }
}

/** The steps in the author's order: the planner's own, unless the change lists its steps. */
export function arrangeSteps(request: PlanRequest, generated: DraftStep[]): DraftStep[] {
  const { steps: written, stepsWrittenFor } = request.change;
  if (!written) return generated;
  // An entry keeps its place in the written list, by which its step and its problems are named.
  const placed = written.map((entry, index) => ({ entry, index }));
  const order = generated.map(({ id }) => id);
  const entries = followOperations(placed, stepsWrittenFor ?? order, order, {
    idOf: ({ entry }) => ('generated' in entry ? entry.generated : undefined),
    isEdited: ({ entry }) => 'edit' in entry,
    entryFor: (id, former) => ({
      entry: { ...former?.entry, generated: id },
      index: former?.index ?? 0,
    }),
  });
  const arrangement = new Arrangement(request, generated);
  for (const { entry, index } of entries) {
    try {
      arrangement.append(entry, index);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(
        error.problems.map((problem) => ({
          ...problem,
          cause: `step ${index + 1}: ${problem.cause}`,
          path: ['steps', index],
        })),
      );
    }
  }
  return arrangement.steps;
}
