import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runNameOf } from '@/lib/core/carry';
import { isOutside } from '@/lib/core/inventory';
import { InputError } from '@/lib/core/model';
import type { CheckedBundle } from '../bundle/load';
import { onDisk } from '../read-files';
import type { RemoteChange } from '../remote/remote-change';
import { Stop } from '../stop';
import { connectionOf } from './connection';
import { Interruption } from './interruption';
import { InventoryFolder } from './inventory-folder';
import { InventorySteps } from './inventory-steps';
import { JournalFile } from './journal-file';
import { Ledger } from './ledger';
import { InventoryLock } from './lock';
import { Masking } from './masking';
import type { RunOptions } from './options';
import { RunLink } from './run-link';
import type { Session } from './session';
import { Terminal } from './terminal';

function checkoutOf(path: string): string {
  if (onDisk(path, () => statSync(path)).isDirectory()) return resolve(path);
  throw new InputError({ file: path, cause: '--kubespray-dir takes a folder' });
}

function takeLock(folder: InventoryFolder, lock: InventoryLock): void {
  try {
    folder.prepare();
    lock.take();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw new Stop(`The journal and the backups go in ${folder.home}, which gives ${code}.`);
  }
}

/** The journal is read under the lock. A dry run takes none, as it writes nothing. */
export function openSession(
  bundle: CheckedBundle,
  options: RunOptions,
  remote: RemoteChange | undefined,
): Session {
  const { plan, edits, manifest } = bundle;
  const checkout = checkoutOf(options.kubesprayDir);
  const connection = connectionOf(options, plan.profile);
  const runName = runNameOf(plan.digest, remote?.id ?? manifest.approval?.changeId);
  const extraVars = (plan.controller?.extraVars ?? []).map(({ path, given }) => ({
    path,
    elsewhere: isOutside(path) ? resolve(checkout, given) : undefined,
  }));
  const folder = new InventoryFolder(options.inventory, edits, runName, extraVars);
  const masking = new Masking(JSON.stringify(plan));
  masking.learnFrom(folder.read(edits.start.hostsFile));

  const lock = new InventoryLock(join(folder.home, 'locks'));
  if (!options.dryRun) takeLock(folder, lock);
  const inventory = new InventorySteps(folder, edits);
  const ledger = new Ledger(plan, new JournalFile(folder.runFolder, plan.digest), inventory);
  const link = remote && new RunLink(remote, ledger, options);
  const interruption = new Interruption();
  const terminal = new Terminal(interruption);
  const given = { options, bundle, plan, checkout, connection };
  return { ...given, inventory, ledger, lock, masking, terminal, interruption, link };
}
