// Finds an inventory's profile, extra variables and ansible.cfg, on a disk or in an upload.
import { InputError, type InventorySource, type RawFile, type SourceFile } from '../../model';
import { decodeFile, textFile } from '../files/encoding';
import { folderOf } from '../files/paths';
import { blindSpots, keptSettings, readAnsibleConfig } from './ansible-config';
import { readProfile } from './parse';
import { ANSIBLE_CONFIG, extraVarsPath, joinPath, PROFILE_BESIDE, PROFILE_OUTSIDE } from './paths';

export interface Surroundings {
  /** All paths here have forward slashes and count from one place. */
  hostsPath: string;
  /** Without it, a `quorate.yml` beside the hosts file is the profile. */
  profilePath?: string;
  /** How many folders above the hosts file's own may hold its `ansible.cfg`. */
  levelsAbove: number;
  /** Undefined where there is no such file. `storedAs` is its path among an inventory's files. */
  read(path: string, storedAs: string): Uint8Array | undefined;
}

export interface Gathered {
  source: InventorySource;
  /** Where each added file was found, by its path in `source`. */
  origins: Map<string, string>;
}

class Gathering {
  readonly files: SourceFile[] = [];
  readonly origins = new Map<string, string>();
  private readonly folder: string;

  constructor(private readonly around: Surroundings) {
    this.folder = joinPath(folderOf(around.hostsPath), '.');
  }

  private open(origin: string, path: string): SourceFile | undefined {
    const bytes = this.around.read(origin, path);
    return bytes && decodeFile({ path, bytes });
  }

  private keep(origin: string, file: SourceFile | undefined): void {
    if (!file || this.origins.has(file.path)) return;
    this.files.push(file);
    this.origins.set(file.path, origin);
  }

  takeProfile(): void {
    const origin = this.around.profilePath ?? joinPath(this.folder, PROFILE_BESIDE);
    const home = joinPath(folderOf(origin), '.');
    const file = this.open(origin, home === this.folder ? PROFILE_BESIDE : PROFILE_OUTSIDE);
    if (!file && this.around.profilePath !== undefined)
      throw new InputError({ file: origin, cause: 'there is no such file' });
    if (!file) return;
    this.keep(origin, file);
    for (const entry of this.entriesOf(file, origin)) {
      const path = joinPath(home, entry);
      this.keep(path, this.open(path, extraVarsPath(entry, file.path)));
    }
  }

  private entriesOf(file: SourceFile, origin: string): string[] {
    return readProfile({ ...file, path: origin }).extraVars ?? [];
  }

  /** The nearest one counts. With no profile it is kept only if it changes something. */
  takeConfig(): void {
    const hasProfile = this.files.length > 0;
    const names = joinPath('', this.around.hostsPath).split('/');
    for (let level = 0; level <= this.around.levelsAbove; level++) {
      const origin = joinPath(this.folder, `${'../'.repeat(level)}ansible.cfg`);
      const file = this.open(origin, ANSIBLE_CONFIG);
      if (!file) continue;
      const kept = keptSettings(file.text, names.slice(-level - 1).join('/'));
      const config = readAnsibleConfig(kept);
      const matters =
        config.mergesHashes || config.facts === 'lost' || blindSpots(config).length > 0;
      if (hasProfile || matters) this.keep(origin, textFile(ANSIBLE_CONFIG, kept));
      return;
    }
  }
}

export function withRunFiles(source: InventorySource, around: Surroundings): Gathered {
  const gathering = new Gathering(around);
  gathering.takeProfile();
  gathering.takeConfig();
  // A file of group_vars/ may be given with -e as well.
  const held = new Set(source.files.map(({ path }) => path));
  const added = gathering.files.filter(({ path }) => !held.has(path));
  return { source: { ...source, files: [...source.files, ...added] }, origins: gathering.origins };
}

/** An upload is a repository, or an inventory's files as a push or a download has them. */
export function withUploadedRunFiles(
  source: InventorySource,
  files: readonly RawFile[],
  hostsPath: string,
): InventorySource {
  const byPath = new Map(files.map(({ path, bytes }) => [path, bytes]));
  const folder = folderOf(hostsPath);
  const stored = folder + PROFILE_OUTSIDE;
  return withRunFiles(source, {
    hostsPath,
    profilePath: byPath.has(stored) ? stored : undefined,
    levelsAbove: hostsPath.split('/').length - 1,
    read: (path, storedAs) => byPath.get(folder + storedAs) ?? byPath.get(path),
  }).source;
}
