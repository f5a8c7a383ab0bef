import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { MOST_ANCESTORS, type Commit } from '@/lib/contract/clusters';
import { InputError } from '@/lib/core/model';

const MOST_OUTPUT = 256 * 1024 * 1024;

function git(
  cwd: string,
  args: string[],
  failure: string,
  env: Record<string, string> = {},
): string {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: MOST_OUTPUT };
  const { status, stdout, stderr, error } = spawnSync('git', args, {
    ...options,
    encoding: 'utf8',
  });
  if (error) throw new InputError({ cause: `git could not be run (${error.message})` });
  if (status === 0) return stdout;
  const said = stderr.trim().split('\n')[0];
  throw new InputError({ cause: said ? `${failure} (git says: ${said})` : failure });
}

const pathsIn = (output: string): string[] => output.split('\0').filter(Boolean);

/** The git repository around a folder. It is only read. */
export class Repository {
  readonly top: string;

  constructor(folder = '.') {
    this.top = git(
      folder,
      ['rev-parse', '--show-toplevel'],
      'run this in a git repository',
    ).trimEnd();
  }

  private ask(args: string[], failure = 'the repository cannot be read'): string {
    return git(this.top, args, failure);
  }

  commitOf(ref: string): string {
    const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`];
    return this.ask(args, `--base ${ref} names no commit here. Fetch it first`).trim();
  }

  head(): Commit {
    const history = this.ask([
      'rev-list',
      `--max-count=${MOST_ANCESTORS + 1}`,
      '--timestamp',
      'HEAD',
      '--',
    ]);
    const [[seconds, id], ...older] = history
      .trim()
      .split('\n')
      .map((line) => line.split(' ')) as [string[], ...string[][]];
    const at = new Date(Number(seconds) * 1000).toISOString();
    return { id: id!, at, ancestors: older.map(([, ancestor]) => ancestor!) };
  }

  /** Whether these files and folders, counted from the top, are as HEAD has them. */
  isCommitted(paths: readonly string[]): boolean {
    return this.ask(['--literal-pathspecs', 'status', '--porcelain', '--', ...paths]) === '';
  }

  /** What the base has gained since is not this branch's doing, and would read as undone. */
  forkPoint(base: string): string {
    const failure =
      'HEAD and the base share no commit here. Fetch the whole history, as with fetch-depth: 0';
    return this.ask(['merge-base', base, 'HEAD'], failure).trim();
  }

  /** Those of the working tree, with new files that are not ignored. */
  files(): string[] {
    return [
      ...new Set(
        pathsIn(this.ask(['ls-files', '-z', '--cached', '--others', '--exclude-standard'])),
      ),
    ];
  }

  filesAt(commit: string): string[] {
    return pathsIn(this.ask(['ls-tree', '-r', '-z', '--name-only', commit]));
  }

  /** With one commit, between that and the working tree. */
  changedBetween(...commits: string[]): string[] {
    return pathsIn(this.ask(['diff', '-z', '--name-only', '--no-renames', ...commits, '--']));
  }

  /** Writes a commit's files under `scratch` as a checkout would, links and filters included. */
  copyOut(commit: string, scratch: string): string {
    const folder = join(scratch, 'base');
    // It marks the top, above which no ansible.cfg is looked for.
    mkdirSync(join(folder, '.git'), { recursive: true });
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    const failure = 'the base cannot be read';
    git(this.top, ['read-tree', commit], failure, env);
    git(this.top, ['checkout-index', '--all', `--prefix=${folder}/`], failure, env);
    return folder;
  }
}
