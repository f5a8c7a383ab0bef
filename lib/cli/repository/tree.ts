import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import {
  decodeFile,
  findInventories,
  mayBeHostsFile,
  namedTag,
  namesKubesprayRole,
  pathFromCommands,
} from '@/lib/core/inventory';
import { InputError, type Problem } from '@/lib/core/model';
import { LARGEST_SEARCHED, loadInventory, type LoadedInventory } from '../read-files';

/** A repository's files at one commit, or as they are now. All paths count from its top. */
export class Tree {
  constructor(
    readonly top: string,
    private readonly paths: readonly string[],
  ) {}

  private bytesOf(path: string): Uint8Array | undefined {
    const full = join(this.top, path);
    const stat = statSync(full, { throwIfNoEntry: false });
    return stat?.isFile() && stat.size < LARGEST_SEARCHED ? readFileSync(full) : undefined;
  }

  has(path: string): boolean {
    return this.bytesOf(path) !== undefined;
  }

  /** The hosts files of Kubespray clusters. A repository may hold other inventories too. */
  hostsFiles(): string[] {
    const files = this.paths.flatMap((path) => {
      // Of the variable folders, only their being there counts.
      if (/(^|\/)(group|host)_vars\//.test(path)) return { path, bytes: new Uint8Array() };
      const bytes = mayBeHostsFile(path) ? this.bytesOf(path) : undefined;
      return bytes ? { path, bytes } : [];
    });
    const namesRole = (path: string): boolean =>
      namesKubesprayRole({ path, bytes: this.bytesOf(path)! });
    const { candidates } = findInventories(files);
    return candidates.map(({ hostsFile }) => hostsFile).filter(namesRole);
  }

  private textOf(path: string): string | undefined {
    const bytes = this.bytesOf(path);
    return bytes && decodeFile({ path, bytes }).text;
  }

  /** `profile` may be absolute, for one that is kept outside the repository. */
  load(hostsFile: string, profile?: string): LoadedInventory {
    const fromTop = (problem: Problem): Problem =>
      problem.file === undefined ? problem : { ...problem, file: relative(this.top, problem.file) };
    const isHere = profile !== undefined && !isAbsolute(profile);
    try {
      const loaded = loadInventory(
        join(this.top, hostsFile),
        isHere ? join(this.top, profile) : profile,
      );
      const pathOf = (file: string): string => relative(this.top, loaded.pathOf(file));
      return { ...loaded, hostsPath: hostsFile, pathOf, warnings: loaded.warnings.map(fromTop) };
    } catch (error) {
      throw error instanceof InputError ? new InputError(error.problems.map(fromTop)) : error;
    }
  }

  /** What follows `-i`. */
  inventoryPathOf({ inventory }: LoadedInventory, hostsFile: string): string {
    return pathFromCommands(inventory.profile, hostsFile, (path) => this.textOf(path));
  }

  tagOf({ inventory, hostsPath }: LoadedInventory): string | undefined {
    return namedTag(inventory.profile, hostsPath, (path) => this.textOf(path))?.tag;
  }
}
