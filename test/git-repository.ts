import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { once } from 'node:events';
import { commandLine } from '../lib/core/shell';
import { writeFiles } from './runner/files';

const AUTHOR = { NAME: 'Test', EMAIL: 'test@example.com' };
const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) =>
    Object.entries(AUTHOR).map(([key, value]) => [`GIT_${role}_${key}`, value]),
  ),
);

/** A real repository with `files` on main, as CI checks it out. Installing and posting are the CI's own business. */
export async function gitRepository(folder: string, quorate: string[], files, variables = {}) {
  const standIns = `quorate() { ${commandLine(quorate)} "$@"; }; npm() { :; }; gh() { cp "\${@: -1}" ../posted.md; }`;
  async function shell(script: string, more = {}) {
    const env = { ...process.env, ...IDENTITY, ...variables, ...more };
    const child = spawn('bash', ['-ec', `${standIns}\nexec 2>&1\n${script}`], { cwd: folder, env });
    const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]);
    return { status, output };
  }
  async function must(script: string, more = {}) {
    const { status, output } = await shell(script, more);
    if (status !== 0) throw new Error(`${script} gave ${status}: ${output}`);
    return output.trim();
  }
  function commit(edited) {
    writeFiles(folder, edited);
    return must('git add -A && git commit -qm edit');
  }
  writeFiles(folder, files);
  await must(
    'git init -qb main && git add -A && git commit -qm start && git update-ref refs/remotes/origin/main main',
  );
  const merge = () =>
    must(
      'git checkout -q main && git merge -q topic && git update-ref refs/remotes/origin/main main',
    );
  return { shell, must, commit, merge };
}
