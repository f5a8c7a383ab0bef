import { inventoryChecksum } from '@/lib/core/inventory';
import type { StepProgress } from '@/lib/core/model';
import { print } from '../output';
import { Stop } from '../stop';
import { backupName } from './inventory-steps';
import type { Session } from './session';

async function editByHand(session: Session, isMade: () => boolean): Promise<void> {
  print([
    '  The runner lacks a secret that this edit writes. Make the edit above yourself, or copy the',
    '  files from the inventory that the dashboard gives for this step, or stop and go on with a',
    '  bundle that includes secrets.',
  ]);
  await session.terminal.choose('Is the edit made?', ['done']);
  while (!isMade()) {
    await session.terminal.choose('The files are not yet as planned, byte for byte.', ['done']);
  }
}

/** Backs the inventory up, replaces each changed file whole, and reads the result back. */
export async function editInventory(session: Session, target: StepProgress): Promise<void> {
  const { inventory, ledger, bundle, masking } = session;
  const { step } = target;
  const { folder } = inventory;
  if (step.kind !== 'inventory') return;
  const found = inventory.read(ledger.progress);
  const hostsFile = bundle.edits.steps.find(({ id }) => id === step.id)?.hostsFile;
  const checksum = (): string => inventoryChecksum(folder.read(hostsFile ?? found.hostsFile));

  ledger.record({ type: 'step-started', step: step.id });
  try {
    if (inventoryChecksum(found) === ledger.progress.inventoryChecksum)
      folder.backUp(backupName(target), found);
    const before = folder.backup(backupName(target)) ?? found;
    const after = inventory.after(ledger.progress, target, before);
    if (after) folder.change(before, after);
    else if (checksum() !== step.checksum)
      await editByHand(session, () => checksum() === step.checksum);
  } catch (error) {
    const { code, path = folder.path } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw new Stop(`${path} could not be written (${code}). Fix that, and run the same command.`);
  }
  ledger.record({ type: 'step-finished', step: step.id, output: '', checksum: checksum() });
  masking.learnFrom(inventory.read(ledger.progress));
}
