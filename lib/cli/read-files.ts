import { existsSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import {
  decodeFile,
  findInventories,
  folderMarkers,
  folderOf,
  ignoredAmong,
  isArchive,
  isClutter,
  isVariablesPath,
  limitError,
  LIMITS,
  MAX_BYTES,
  mayBeHostsFile,
  readInventory,
  selectInventory,
  unpackArchive,
  withRunFiles,
  type Gathered,
} from '@/lib/core/inventory';
import {
  InputError,
  type Inventory,
  type InventorySource,
  type Problem,
  type RawFile,
} from '@/lib/core/model';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'there is no such file or folder',
  EACCES: 'you do not have permission to read this',
  EISDIR: 'this is a folder, not a file',
  ELOOP: 'its symbolic links lead in a circle',
};

/** Turns the file system's errors into InputError, and leaves any other as it is. */
export function unreadable(path: string, error: unknown): unknown {
  const { code } = error as NodeJS.ErrnoException;
  if (!code) return error;
  return new InputError({ file: path, cause: CAUSES[code] ?? `this cannot be read (${code})` });
}

export function onDisk<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Undefined for a link that leads nowhere, which Ansible passes over. */
function statOf(path: string): Stats | undefined {
  return onDisk(path, () => statSync(path, { throwIfNoEntry: false }));
}

/** Any file that the user names. Throws InputError where it cannot be read or is too large. */
export function readRawFile(path: string): RawFile {
  const stat = onDisk(path, () => statSync(path));
  if (stat.size > MAX_BYTES) throw limitError('megabytes', { file: path });
  return { path, bytes: onDisk(path, () => readFileSync(path)) };
}

/** The files and folders under `start`, relative to `root`, following links but never in a circle. */
function listFiles(root: string, start: string[]): Map<string, Stats> {
  const files = new Map<string, Stats>();
  let entries = 0;
  const visit = (path: string, above: string[]): void => {
    const full = join(root, path);
    if (++entries > LIMITS.files) throw limitError('files', { file: root });
    const stat = isClutter(path) ? undefined : statOf(full);
    if (stat) files.set(path, stat);
    if (!stat?.isDirectory()) return;
    const real = realpathSync(full);
    if (above.includes(real)) return;
    for (const name of onDisk(full, () => readdirSync(full)).sort()) {
      if (!name.startsWith('.')) visit(path ? `${path}/${name}` : name, [...above, real]);
    }
  };
  for (const path of start) visit(path, []);
  return files;
}

function readAll(root: string, entries: [string, Stats][]): RawFile[] {
  const files = entries.filter(([, stat]) => stat.isFile());
  const size = files.reduce((total, [, stat]) => total + stat.size, 0);
  if (size > MAX_BYTES) throw limitError('megabytes', { file: root });
  return files.map(([path]) => {
    const full = join(root, path);
    return { path, bytes: onDisk(full, () => readFileSync(full)) };
  });
}

function onlyInventory(files: RawFile[], place: string): string {
  const { candidates } = findInventories(files);
  if (candidates.length === 1) return candidates[0]!.hostsFile;
  const listed = candidates.map(({ hostsFile, hostCount }) => {
    const count = hostCount === undefined ? 'unreadable' : `hosts: ${hostCount}`;
    return `\n  ${join(place, hostsFile)} (${count})`;
  });
  const cause =
    candidates.length === 0
      ? 'no hosts file was found here: name it'
      : `there are ${candidates.length} inventories here; name one hosts file:${listed.join('')}`;
  throw new InputError({ file: place, cause });
}

export const LARGEST_SEARCHED = 16 * 1024 * 1024;

function searchFolder(folder: string): string {
  const paths = [...listFiles(folder, [''])];
  const opened = paths.filter(
    ([path, { size }]) => mayBeHostsFile(path) && size < LARGEST_SEARCHED,
  );
  // Of the variable folders, only their being there counts.
  const beside = paths
    .filter(([path]) => /(?:^|\/)(?:group|host)_vars$/.test(path))
    .map(([path]) => ({ path, bytes: new Uint8Array() }));
  return join(folder, onlyInventory([...readAll(folder, opened), ...beside], folder));
}

/** `folder` is where the user finds the source's files. */
function locateSource(path: string): { source: InventorySource; folder: string; isPacked?: true } {
  const hostsPath = statOf(path)?.isDirectory() ? searchFolder(path) : path;
  const raw = readRawFile(hostsPath);
  if (isArchive(raw)) {
    const files = unpackArchive(raw);
    const hostsFile = onlyInventory(files, path);
    const folder = join(path, folderOf(hostsFile));
    return { source: selectInventory(files, hostsFile), folder, isPacked: true };
  }
  // Ansible looks beside the path as given, even where the hosts file is itself a link.
  const folder = dirname(hostsPath);
  const found = [...listFiles(folder, ['group_vars', 'host_vars'])];
  const markers = folderMarkers(found.map(([each, stat]) => (stat.isFile() ? each : `${each}/.`)));
  const variables = readAll(
    folder,
    found.filter(([each]) => isVariablesPath(each)),
  );
  const hostsFile = basename(hostsPath);
  const files = [{ path: hostsFile, bytes: raw.bytes }, ...variables, ...markers].map(decodeFile);
  const ignored = ignoredAmong(found.map(([each]) => each));
  return { source: { hostsFile, files, ...ignored }, folder };
}

/** From a hosts file, or from a folder or archive that holds exactly one inventory. No profile is read. */
export function loadInventorySource(hostsPath: string): InventorySource {
  return locateSource(hostsPath).source;
}

/** Outside a git repository, this reaches from inventory/prod/ to the folder that holds it. */
const USUAL_DEPTH = 2;

function depthInRepository(folder: string): number {
  for (let at = resolve(folder), depth = 0; at !== dirname(at); at = dirname(at), depth++) {
    if (existsSync(join(at, '.git'))) return depth;
  }
  return USUAL_DEPTH;
}

function gather(source: InventorySource, folder: string, profile?: string): Gathered {
  return withRunFiles(source, {
    hostsPath: resolve(folder, source.hostsFile),
    profilePath: profile === undefined ? undefined : resolve(profile),
    levelsAbove: depthInRepository(folder),
    read: (path) => (statOf(path) ? readRawFile(path).bytes : undefined),
  });
}

export interface LoadedInventory {
  inventory: Inventory;
  /** The hosts file itself, where a folder was named. */
  hostsPath: string;
  /** With paths that the user can open. */
  warnings: Problem[];
  /** Where the user finds one of the inventory's files. */
  pathOf(file: string): string;
}

/** Loads and reads an inventory with its run profile. Errors and warnings give paths that the user can open. */
export function loadInventory(path: string, profile?: string): LoadedInventory {
  const { source, folder, isPacked } = locateSource(path);
  let origins = new Map<string, string>();
  const pathOf = (file: string): string => {
    const place = origins.get(file) ?? file;
    if (!isAbsolute(place)) return join(folder, place);
    const shorter = relative('.', place);
    return isAbsolute(path) || shorter.startsWith('..') ? place : shorter;
  };
  const fromHere = (problem: Problem): Problem =>
    problem.file === undefined ? problem : { ...problem, file: pathOf(problem.file) };
  try {
    const gathered =
      isPacked && profile === undefined ? { source, origins } : gather(source, folder, profile);
    origins = gathered.origins;
    const inventory = readInventory(gathered.source);
    const hostsPath = join(folder, source.hostsFile);
    return { inventory, hostsPath, pathOf, warnings: inventory.warnings.map(fromHere) };
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.problems.map(fromHere)) : error;
  }
}
