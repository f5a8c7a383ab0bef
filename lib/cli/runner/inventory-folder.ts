import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isSameFile } from '@/lib/core/carry';
import { decodeFile, encodeFile, maskText } from '@/lib/core/inventory';
import { InputError, type Edits, type InventorySource } from '@/lib/core/model';
import { loadInventorySource, readRawFile } from '../read-files';
import { replaceFile } from './durable';

/** Stands for a folder in a checksum. It is no file of the user's. */
const isMarker = (path: string): boolean => path.endsWith('/.keep');

/** One of the profile's `-e` files: its name in the plan, and its place if that is outside the folder. */
interface ExtraVars {
  path: string;
  elsewhere: string | undefined;
}

/** The controller's inventory, under the plan's file names, and the run's backups of it. */
export class InventoryFolder {
  readonly path: string;
  /** Holds the locks, and a folder for each run. */
  readonly home: string;
  readonly runFolder: string;
  private readonly hostsNames: string[];

  constructor(
    private readonly given: string,
    private readonly edits: Edits,
    runName: string,
    private readonly extraVars: readonly ExtraVars[],
  ) {
    this.path = dirname(resolve(given));
    this.home = join(this.path, '.quorate');
    this.runFolder = join(this.home, runName);
    this.hostsNames = [edits.start.hostsFile, ...edits.steps.map(({ hostsFile }) => hostsFile)];
  }

  /** The hosts file may go by another name here than in the plan. */
  private onDisk(path: string): string {
    const elsewhere = this.extraVars.find((file) => file.path === path)?.elsewhere;
    if (elsewhere) return elsewhere;
    return join(this.path, path === this.edits.start.hostsFile ? basename(this.given) : path);
  }

  /** An author's step may change the hosts file's extension. */
  private hostsName(preferred: string): string {
    const names = [preferred, ...this.hostsNames];
    return names.find((name) => existsSync(this.onDisk(name))) ?? this.edits.start.hostsFile;
  }

  hostsPath(name: string): string {
    return this.onDisk(this.hostsName(name));
  }

  read(name: string): InventorySource {
    const hostsFile = this.hostsName(name);
    const path = this.onDisk(hostsFile);
    const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
    const source = isFolder ? undefined : loadInventorySource(path);
    if (source?.hostsFile !== basename(path)) {
      throw new InputError({ file: this.given, cause: '--inventory takes the hosts file itself' });
    }
    const files = source.files.map((file) =>
      file.path === source.hostsFile ? { ...file, path: hostsFile } : file,
    );
    return this.withExtraVars({ hostsFile, files }, (one) => this.onDisk(one));
  }

  private withExtraVars(
    source: InventorySource,
    placeOf: (path: string) => string,
  ): InventorySource {
    const held = new Set(source.files.map(({ path }) => path));
    const added = [...new Set(this.extraVars.map(({ path }) => path))]
      .filter((path) => !held.has(path) && existsSync(placeOf(path)))
      .map((path) => decodeFile({ path, bytes: readRawFile(placeOf(path)).bytes }));
    return { ...source, files: [...source.files, ...added] };
  }

  prepare(): void {
    mkdirSync(this.runFolder, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.home, '.gitignore'), '*\n');
  }

  backupPath(name: string): string {
    return join(this.runFolder, 'backups', name);
  }

  backup(name: string): InventorySource | undefined {
    const paths = this.hostsNames.map((hostsFile) => join(this.backupPath(name), hostsFile));
    const path = paths.find((one) => existsSync(one));
    if (path === undefined) return undefined;
    return this.withExtraVars(loadInventorySource(path), (one) => join(this.backupPath(name), one));
  }

  /** The first backup of a name is kept: a later one could be of a half-made edit. */
  backUp(name: string, source: InventorySource): void {
    const target = this.backupPath(name);
    if (existsSync(target)) return;
    const draft = `${target}.partial`;
    rmSync(draft, { recursive: true, force: true });
    for (const file of source.files) replaceFile(join(draft, file.path), encodeFile(file));
    renameSync(draft, target);
  }

  /** Writes only what differs. Each file is replaced whole, and removals come last. */
  change(before: InventorySource, after: InventorySource): void {
    const old = new Map(before.files.map((file) => [file.path, file]));
    for (const file of after.files) {
      const isUnchanged = isSameFile(old.get(file.path), file);
      old.delete(file.path);
      if (isUnchanged || isMarker(file.path)) continue;
      const mode = maskText(file.text) === file.text ? 0o666 : 0o600;
      replaceFile(this.onDisk(file.path), encodeFile(file), mode);
    }
    for (const path of old.keys()) if (!isMarker(path)) this.remove(path);
  }

  /** An empty `host_vars/w1/` would hide a later `host_vars/w1.yml`. */
  private remove(path: string): void {
    rmSync(this.onDisk(path), { force: true });
    for (let parent = dirname(path); parent.includes('/'); parent = dirname(parent)) {
      const folder = this.onDisk(parent);
      if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
    }
  }
}
