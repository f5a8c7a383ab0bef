import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { commandLine } from '@/lib/core/shell';
import { clusterFiles, hostsIni, WORKERS } from '@/test/plans';
import { IMAGE, under } from '@/test/profiles';
import { withBuiltCli } from '@/test/runner/build';
import { writeFiles } from '@/test/runner/files';

const built = withBuiltCli();
const W4 = hostsIni({ workers: [...WORKERS, 'w4'] });
const COMMIT = 'git add -A && git -c user.name=t -c user.email=t@example.com commit -qm edit';

let folder;

function shell(script) {
  const quorate = `quorate() { ${commandLine(built.quorate)} "$@"; }`;
  const options = { cwd: join(folder, 'repo'), encoding: 'utf8' };
  return spawnSync('bash', ['-ec', `${quorate}\n${script}`], options);
}

function commit(files) {
  writeFiles(join(folder, 'repo'), files);
  expect(shell(COMMIT).status).toBe(0);
}

function diff(options = '') {
  const { status, stdout } = shell(`quorate diff --base main --json ${options}`);
  return { status, clusters: JSON.parse(stdout).clusters };
}

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'quorate-repository-'));
  const container = `{ via: container, image: "${IMAGE}", privateKey: key, extraVars: [../../site.yml] }`;
  writeFiles(join(folder, 'repo'), {
    ...under('inventory/prod', { ...clusterFiles(), 'quorate.yml': container }),
    ...under('inventory/lab', clusterFiles()),
    'inventory/web/hosts.ini': '[web]\nweb1\n',
    'requirements.yml': 'collections: [{ name: kubernetes_sigs.kubespray, version: 2.30.0 }]',
    'site.yml': 'site: east\n',
  });
  shell(
    `git init -qb main && ${COMMIT} && git update-ref refs/remotes/origin/main main && git checkout -qb topic`,
  );
});
afterEach(() => rmSync(folder, { recursive: true }));

test('an -e file at the top touches the cluster that uses it, and --fail-on sets the status', () => {
  commit({ 'site.yml': 'site: west\n' });
  const { status, clusters } = diff();
  expect([status, ...clusters.map(({ hostsFile }) => hostsFile)]).toEqual([
    0,
    'inventory/prod/hosts.ini',
  ]);
  const strict = shell('quorate diff --base main --format github --fail-on acknowledge');
  expect(strict).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('::warning file=site.yml,line=1,'),
  });
});

test('a host that the base has gained since is not removed', () => {
  shell('git checkout -q main');
  commit({ 'inventory/lab/hosts.ini': W4 });
  shell('git checkout -q topic');
  commit({ 'inventory/lab/hosts.ini': `# a note\n${hostsIni()}` });
  expect(diff().clusters).toMatchObject([
    { plan: { hosts: { leaving: [] } }, remarks: [expect.stringContaining('Rebase')] },
  ]);
});

test('a ruined inventory exits 2 at its line, and the others are still planned', () => {
  commit({ 'inventory/lab/hosts.ini': '[kube_node\n', 'inventory/prod/hosts.ini': W4 });
  expect(diff('--fail-on never')).toMatchObject({
    status: 2,
    clusters: [
      { problems: [{ file: 'inventory/lab/hosts.ini', line: 1 }] },
      { plan: { verdict: 'ready' } },
    ],
  });
  expect(shell('quorate diff --base nowhere')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('names no commit'),
  });
});

test('change.patch gives the target’s bytes, with secrets, CRLF and another code page', () => {
  const secret = (text) =>
    Buffer.from(
      `# caf\xe9\r\n${text.replace('w3 ', 'w3 ansible_password=hunter2 ').replaceAll('\n', '\r\n')}`,
      'latin1',
    );
  commit({
    'inventory/lab/hosts.ini': secret(hostsIni()),
    'inventory/lab/host_vars/w1.yml': 'a: 1',
  });
  writeFiles(join(folder, 'after'), {
    ...clusterFiles(),
    'hosts.ini': secret(`${W4}# fin\xe9`),
    'host_vars/w4.yml': 'b: é\n',
  });
  const done =
    shell(`quorate plan inventory/lab/hosts.ini --to ../after/hosts.ini --kubespray v2.30.0 --out ../out >/dev/null
    cd inventory/lab && git apply ../../../out/change.patch && diff -r . ../../../after`);
  expect(done.status, done.stdout + done.stderr).toBe(0);
});
