import { dirname, isAbsolute, join } from 'node:path';
import {
  countTogether,
  decodeFile,
  parseYaml,
  profileFilesOf,
  yamlLine,
} from '@/lib/core/inventory';
import {
  InputError,
  valueToJson,
  type Change,
  type InventorySource,
  type Problem,
} from '@/lib/core/model';
import { parseChange } from '@/lib/core/plan';
import { loadInventory, readRawFile } from './read-files';

/** A change file on disk, which can point a problem with the change at its line. */
export class ChangeFile {
  private readonly text: string;

  constructor(private readonly path: string) {
    this.text = decodeFile(readRawFile(path)).text;
  }

  /** With a changed inventory, the change needs no operations. */
  read({ hasTarget = false } = {}): Change {
    // YAML lets the last of two keys win, which would silently drop an operation.
    const value = parseYaml(this.text, this.path, { uniqueKeys: true });
    return this.locating(() => parseChange(valueToJson(value), { hasTarget }));
  }

  /** The inventories that the change's own steps name, relative to this file. */
  readStepInventories({ steps = [] }: Change): Map<string, InventorySource> {
    const paths = steps.flatMap((step) => ('inventory' in step ? [step.inventory] : []));
    const sourceAt = (path: string): InventorySource => {
      const { inventory } = loadInventory(isAbsolute(path) ? path : join(dirname(this.path), path));
      // The cluster's own profile stays in force.
      const profile = profileFilesOf(inventory);
      const files = inventory.source.files.filter((file) => !profile.includes(file));
      return { ...inventory.source, files };
    };
    return countTogether(() => new Map(paths.map((path) => [path, sourceAt(path)])));
  }

  locating<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(error.problems.map((problem) => this.locate(problem)));
    }
  }

  private locate(problem: Problem): Problem {
    const { path, file } = problem;
    if (path === undefined || file !== undefined) return problem;
    // A missing field has no line of its own, so the nearest thing around it stands in.
    const lines = path.map((_, cut) => yamlLine(this.text, path.slice(0, path.length - cut)));
    return { ...problem, file: this.path, line: lines.find((line) => line !== undefined) ?? 1 };
  }
}
