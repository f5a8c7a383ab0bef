// A git repository where its branch left the base, and as it is now.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { InputError } from '@/lib/core/model';
import { Repository } from './git';
import { Tree } from './tree';

export interface DiffOptions {
  base: string;
  kubespray?: string;
  treatAs?: string;
  profile?: string;
}

export interface Comparison {
  repository: Repository;
  base: Tree;
  head: Tree;
  /** The files that the base has changed since the branch left it. */
  movedOn: ReadonlySet<string>;
  /** Whether the branch changes a file in that hosts file's folder. */
  isTouched(hostsFile: string): boolean;
  options: DiffOptions;
}

/** A cluster's hosts file at the base and now. */
export interface Pair {
  was?: string;
  is?: string;
}

/** A hosts file that is renamed within its folder is the same cluster. */
export function pairsOf({ base, head }: Comparison): Pair[] {
  const [old, next] = [base.hostsFiles(), head.hostsFiles()];
  // One that an edit has ruined no longer looks like an inventory.
  const present = [...new Set([...next, ...old.filter((path) => head.has(path))])].sort();
  const gone = new Set(old.filter((path) => !head.has(path)));
  const pairs = present.map((is): Pair => {
    if (old.includes(is)) return { was: is, is };
    const was = [...gone].find((path) => dirname(path) === dirname(is));
    if (was !== undefined) gone.delete(was);
    return { was, is };
  });
  return [...pairs, ...[...gone].map((was) => ({ was }))];
}

export function attempt<Result>(work: () => Result): Result | InputError {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** The base's files exist only until `work` has ended. */
export async function compareWithBase<Result>(
  given: DiffOptions,
  work: (comparison: Comparison) => Result | Promise<Result>,
): Promise<Result> {
  const repository = new Repository();
  const tip = repository.commitOf(given.base);
  const fork = repository.forkPoint(tip);
  const scratch = mkdtempSync(join(tmpdir(), 'quorate-diff-'));
  try {
    const base = new Tree(repository.copyOut(fork, scratch), repository.filesAt(fork));
    const fromTop = given.profile && relative(repository.top, given.profile);
    const profile = fromTop && (base.has(fromTop) ? fromTop : resolve(given.profile!));
    const touched = repository.changedBetween(fork);
    return await work({
      repository,
      base,
      head: new Tree(repository.top, repository.files()),
      movedOn: new Set(repository.changedBetween(fork, tip)),
      isTouched: (hostsFile) =>
        touched.some((path) => !relative(dirname(hostsFile), path).startsWith('..')),
      options: { ...given, profile },
    });
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
