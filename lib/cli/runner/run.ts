import { join, relative } from 'node:path';
import {
  approvalLine,
  BundleDamage,
  closeGate,
  FIRST_RUN_QUESTION,
  isContained,
  isStopDue,
  SECRETS_NOTE,
} from '@/lib/core/carry';
import { CONTAINER_INVENTORY, inventoryChecksum } from '@/lib/core/inventory';
import { describeProblem } from '@/lib/core/model';
import { loadBundle, type CheckedBundle } from '../bundle/load';
import { readPublicKey } from '../bundle/signature';
import { print, warn } from '../output';
import { RemoteChange } from '../remote/remote-change';
import { Stop } from '../stop';
import { offlineFaults, waivers } from './approval-gate';
import { askPasswords, withProfilePrompts } from './connection';
import { controllerFaults } from './controller-gate';
import { drive, noteInterruption } from './drive';
import { printDryRun } from './dry-run';
import { abandon, askForStop, stopBetweenWaves } from './early-end';
import { intervene } from './interventions';
import { START_BACKUP } from './inventory-steps';
import { openSession } from './open-session';
import { checkOptions, type RunOptions } from './options';
import type { Session } from './session';

async function obtain(
  source: string,
  options: RunOptions,
  remote: RemoteChange | undefined,
): Promise<CheckedBundle> {
  const siteKey = options.publicKey ? readPublicKey(options.publicKey) : undefined;
  try {
    return remote ? await remote.bundle(options, siteKey) : loadBundle(source, siteKey);
  } catch (error) {
    if (!(error instanceof BundleDamage)) throw error;
    throw new Stop(
      'Refused: the bundle is not as it was made.',
      error.problems.map(describeProblem),
    );
  }
}

async function passGates(session: Session, bundle: CheckedBundle): Promise<void> {
  const { link, options, ledger, lock } = session;
  const isNew = ledger.journal.reports.length === 0;
  const faults = [
    ...(link ? await link.obstacles(bundle) : offlineFaults(bundle, options, isNew)),
    ...(await controllerFaults(session)),
    ...(options.dryRun ? lock.rivals() : []),
  ];
  if (faults.length > 0) throw new Stop('Refused. Nothing was changed.', faults);
}

async function carryOut(session: Session, bundle: CheckedBundle): Promise<void> {
  const { plan, options, connection, inventory, ledger, link, masking } = session;
  const { path, runFolder } = inventory.folder;
  const seenAt = isContained(plan)
    ? join(CONTAINER_INVENTORY, relative(path, runFolder))
    : runFolder;
  await askPasswords(connection, withProfilePrompts(options, plan.profile), runFolder, seenAt);
  masking.learn(Object.values(connection.passwords));
  await link?.join(plan.digest);
  if (!link && inventory.rewindFor(ledger.progress)?.holdsEdit)
    await session.terminal.choose(FIRST_RUN_QUESTION, ['yes']);
  const rewound = inventory.rewind(ledger.progress);
  if (rewound) {
    print([rewound]);
    ledger.record({ type: 'note', text: rewound });
  }
  const found = inventory.read(ledger.progress);
  if (inventoryChecksum(found) === plan.inventory.checksum)
    inventory.folder.backUp(START_BACKUP, found);
  for (const text of waivers(bundle, options)) ledger.record({ type: 'note', text });
  print([`Journal: ${ledger.journal.path}`]);
  try {
    noteInterruption(session);
    if (options.abandon) return await abandon(session);
    askForStop(session);
    await drive(session, await intervene(session));
  } finally {
    noteInterruption(session);
  }
  if (isStopDue(ledger.progress)) return stopBetweenWaves(session);

  const open = closeGate(ledger.progress).map(({ cause }) => cause);
  if (open.length > 0) {
    const advice = 'The same command runs those checks again.';
    throw new Stop('The change stays open until its post-checks pass.', [...open, advice]);
  }
  await link?.end('close', session.interruption);
  const upload = `Upload ${ledger.journal.path} on the change’s run page to close it there.`;
  const ending = link ? ['The change is closed.'] : bundle.manifest.approval ? [upload] : [];
  print(['', 'Every step is finished.', ...ending]);
}

export async function run(source: string, options: RunOptions): Promise<void> {
  const remote = /^https?:\/\//i.test(source) ? new RemoteChange(source, options) : undefined;
  checkOptions(options, remote !== undefined);
  const bundle = await obtain(source, options, remote);
  const session = openSession(bundle, options, remote);
  try {
    await passGates(session, bundle);
    const { plan, manifest, state } = bundle;
    const claim = state === 'unchecked' && !remote ? 'UNPROVEN claim: ' : '';
    print([plan.title, `Plan ${plan.digest}`, claim + approvalLine(manifest)]);
    if (manifest.secrets === 'withheld') warn([`warning: ${SECRETS_NOTE.withheld}`]);
    if (options.dryRun) printDryRun(session);
    else await carryOut(session, bundle);
  } finally {
    session.terminal.close();
    await session.link?.leave();
    session.interruption.close();
    session.lock.remove(process.pid);
  }
}
