import { controllerInventory, currentStep } from '@/lib/core/carry';
import { diffInventories, inventoryChecksum, Secrets } from '@/lib/core/inventory';
import type { Inventory, Step } from '@/lib/core/model';
import { db, type Transaction } from '../db/client';
import { sharedRecent } from '../recent';
import { inWorker } from '../worker/jobs';
import { runInventories } from './inventories';
import type { LoadedRun, RunBasis } from './store';

type Edit = Extract<Step, { kind: 'inventory' }>;

// A plan's inventories never change, and a runner sends its log twice a second.
const recent = sharedRecent<Secrets>('run-secrets', 20);

/** Those of every inventory that the run goes through. */
export async function runSecrets(tx: Transaction, run: RunBasis): Promise<Secrets> {
  const key = run.row.planRevisionId;
  const known = recent.get(key);
  if (known) return known;
  const { base, steps } = await runInventories(tx, run);
  const secrets = new Secrets([base, ...steps.values()]);
  recent.set(key, secrets);
  return secrets;
}

async function unmaskedEdit(_: string, run: LoadedRun, step: Edit): Promise<Step | undefined> {
  const { progress } = run;
  const inventories = await runInventories(db(), run);
  // A deferral's edit is in no plan: it leads to one of the inventories without deferred hosts.
  const states = Array.from({ length: progress.deferred.length + 1 }, (_, count) =>
    controllerInventory({ ...progress, deferred: progress.deferred.slice(0, count) }, inventories),
  );
  const withChecksum = (checksum: string): Inventory | undefined =>
    states.find(({ source }) => inventoryChecksum(source) === checksum);
  const before = withChecksum(progress.inventoryChecksum);
  const after = inventories.steps.get(step.id) ?? withChecksum(step.checksum);
  return before && after && { ...step, ...diffInventories(before, after, 'owner') };
}

const editInWorker = inWorker('unmaskedEdit', unmaskedEdit);
// The run's page asks again at each poll.
const recentEdits = sharedRecent<{ edit: Step | undefined }>('run-edits', 20);

/** A stored patch hides what viewers may not see. Whoever makes the edit needs one that applies. */
export async function currentEditForOwner(run: LoadedRun): Promise<Step | undefined> {
  const { progress, row } = run;
  const step = currentStep(progress)?.step;
  if (step?.kind !== 'inventory' || !step.masked || row.endedAt) return undefined;
  const key = JSON.stringify([
    row.planRevisionId,
    step,
    progress.inventoryChecksum,
    progress.deferred,
  ]);
  const known = recentEdits.get(key) ?? { edit: await editInWorker(run.change.id, run, step) };
  recentEdits.set(key, known);
  return known.edit;
}
