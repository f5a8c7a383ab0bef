import {
  applyEdit,
  asFoundBackup,
  currentStep,
  isSameFile,
  isSettled,
  isWithheld,
  rewindText,
  withoutHosts,
} from '@/lib/core/carry';
import { encodeFile, inventoryChecksum, readInventory, sha256Hex } from '@/lib/core/inventory';
import {
  listed,
  type Edits,
  type InventorySource,
  type Rewind,
  type RunProgress,
  type SourceFile,
  type StepProgress,
} from '@/lib/core/model';
import type { InventoryFolder } from './inventory-folder';

export const START_BACKUP = 'start';

export const deferralBackup = (stepId: string): string => `before-${stepId.replace(':', '-')}`;

export const backupName = ({ number, step }: StepProgress): string =>
  number === null ? deferralBackup(step.id) : `before-step-${number}`;

const fileAt = ({ files }: InventorySource, path: string): SourceFile | undefined =>
  files.find((file) => file.path === path);

const hasEdited = ({ steps }: RunProgress): boolean =>
  steps.some((one) => one.step.kind === 'inventory' && (one.attempts > 0 || isSettled(one)));

/** What the inventory must be at each point of a run, and how it differs. */
export class InventorySteps {
  private mayRewind = true;

  constructor(
    readonly folder: InventoryFolder,
    private readonly edits: Edits,
  ) {}

  hostsName({ steps }: RunProgress): string {
    const made = new Set(steps.filter(isSettled).map(({ step }) => step.id));
    return (this.edits.steps.findLast(({ id }) => made.has(id)) ?? this.edits.start).hostsFile;
  }

  read(progress: RunProgress): InventorySource {
    return this.folder.read(this.hostsName(progress));
  }

  /** Undefined where the edit cannot be made to give the step's checksum. */
  after(
    progress: RunProgress,
    { step, number }: StepProgress,
    before: InventorySource,
    start = this.folder.backup(START_BACKUP) ?? before,
  ): InventorySource | undefined {
    const edit = this.edits.steps.find(({ id }) => id === step.id);
    let after: InventorySource | undefined;
    if (number === null) after = withoutHosts(readInventory(before), progress.deferred).source;
    else if (edit && !isWithheld(edit)) after = applyEdit(edit, { start, before });
    const isRight =
      after && step.kind === 'inventory' && inventoryChecksum(after) === step.checksum;
    return isRight ? after : undefined;
  }

  /** An edit was cut off between two files: each is as it was before, or as it will be. */
  private isHalfEdited(progress: RunProgress, target: StepProgress, now: InventorySource): boolean {
    const before = this.folder.backup(backupName(target));
    if (!before || inventoryChecksum(before) !== progress.inventoryChecksum) return false;
    const after = this.after(progress, target, before);
    if (!after) return false;
    return [before, after, now].every(({ files }) =>
      files.every(({ path }) =>
        [before, after].some((side) => isSameFile(fileAt(side, path), fileAt(now, path))),
      ),
    );
  }

  private differencesFromStart(now: InventorySource): string[] {
    const planned = new Map(this.edits.start.files.map(({ path, sha256 }) => [path, sha256]));
    const found = new Map(now.files.map((file) => [file.path, sha256Hex(encodeFile(file))]));
    const differences = [...new Set([...planned.keys(), ...found.keys()])].flatMap((path) => {
      if (!planned.has(path)) return `${path} is new`;
      if (!found.has(path)) return `${path} is missing`;
      return planned.get(path) && planned.get(path) !== found.get(path) ? `${path} differs` : [];
    });
    const secret = [...planned].flatMap(([path, sha256]) => (sha256 === null ? path : []));
    if (differences.length > 0 || secret.length === 0) return differences;
    return [`the difference is in a file with a secret (${listed(secret)})`];
  }

  /** Until its first edit, a run also takes files that hold the whole edit already, or other comments. */
  rewindFor(progress: RunProgress): Rewind | undefined {
    if (!this.mayRewind || hasEdited(progress)) return undefined;
    const checksum = inventoryChecksum(this.read(progress));
    return this.edits.rewinds?.find((one) => one.checksum === checksum);
  }

  /** Puts the planned files back where that is needed, and says so. From then on only they will do. */
  rewind(progress: RunProgress): string | undefined {
    const rewind = this.rewindFor(progress);
    this.mayRewind = false;
    if (!rewind || isWithheld(rewind)) return undefined;
    const found = this.read(progress);
    const start = applyEdit(rewind, { start: found, before: found });
    if (inventoryChecksum(start) !== progress.inventoryChecksum) return undefined;
    this.folder.backUp(asFoundBackup(rewind), found);
    this.folder.change(found, start);
    return rewindText(rewind);
  }

  /** Undefined where the inventory is as the run expects it. */
  fault(progress: RunProgress): string | undefined {
    const now = this.read(progress);
    const checksum = inventoryChecksum(now);
    if (checksum === progress.inventoryChecksum) return undefined;
    const target = currentStep(progress);
    if (target?.step.kind === 'inventory') {
      const afterName = this.edits.steps.find(({ id }) => id === target.step.id)?.hostsFile;
      const edited = this.folder.read(afterName ?? now.hostsFile);
      if (inventoryChecksum(edited) === target.step.checksum) return undefined;
      if (this.isHalfEdited(progress, target, now)) return undefined;
    }
    const rewind = this.rewindFor(progress);
    if (rewind) return isWithheld(rewind) ? rewindText(rewind) : undefined;
    if (hasEdited(progress)) {
      return `The inventory in ${this.folder.path} is not as this run left it: its checksum is ${checksum}, not ${progress.inventoryChecksum}. Undo what else was changed. The backups are in ${this.folder.backupPath('')}.`;
    }
    const which = listed(this.differencesFromStart(now)) || `its checksum is ${checksum}`;
    return `The inventory in ${this.folder.path} is not the one planned against: ${which}. Restore it, or plan again.`;
  }
}
