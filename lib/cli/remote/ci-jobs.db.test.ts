// The documented CI jobs, in a real git repository with two clusters, against the real API.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { gitRepository } from '@/test/git-repository';
import { clusterFiles, hostsIni, WORKERS } from '@/test/plans';
import { IMAGE, under } from '@/test/profiles';
import { withBuiltCli } from '@/test/runner/build';
import { listen } from '@/test/runner/dashboard';
import { approve, start, uploadOf } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const built = withBuiltCli();
const team = withTeam();
const [github, gitlab] = readFileSync('docs/repository.md', 'utf8')
  .match(/(?<=```yaml\n)# \.git[^`]*/g)
  .map((text) => parse(text));
const [PROD, LAB] = ['inventory/prod/hosts.ini', 'inventory/lab/hosts.ini'];
const W4 = hostsIni({ workers: [...WORKERS, 'w4'] });
const FILES = {
  ...under('inventory/prod', {
    ...clusterFiles(),
    'quorate.yml': `{ via: container, image: "${IMAGE}", privateKey: key, extraVars: [../../site.yml] }`,
  }),
  ...under('inventory/lab', clusterFiles()),
  'inventory/web/hosts.ini': '[web]\nweb1\n',
  'requirements.yml': 'collections: [{ name: kubernetes_sigs.kubespray, version: 2.30.0 }]',
  'site.yml': 'site: east\n',
};

async function setUp(context) {
  const { origin } = await listen(context, { host: '127.0.0.1', port: 0 });
  const folder = mkdtempSync(join(tmpdir(), 'quorate-ci-'));
  const { clusters } = await team.author.ok('POST', '/repository-imports', {
    upload: uploadOf(FILES),
  });
  const [lab, prod] = clusters;
  context.onTestFinished(async () => {
    rmSync(folder, { recursive: true });
    for (const { id, name, tag } of clusters)
      await team.author.call('PUT', `/clusters/${id}`, { name: name + id, tag, inventoryPath: id });
  });
  const { token } = await team.author.withToken(['plan', 'inventory']);
  const repository = await gitRepository(join(folder, 'repo'), built.quorate, FILES, {
    QUORATE_URL: origin,
    QUORATE_TOKEN: token,
    RUNNER_TEMP: folder,
  });
  await repository.must('git checkout -qb topic');
  return {
    ...repository,
    origin,
    lab,
    prod,
    read: (path) => readFileSync(join(folder, path), 'utf8'),
  };
}

async function changeOn({ id }) {
  const { items } = await team.viewer.ok('GET', `/changes?cluster=${id}`);
  expect(items).toHaveLength(1);
  const path = `/changes/${items[0].id}`;
  return {
    ...items[0],
    path,
    plan: await team.viewer.ok('GET', `${path}/revisions/${items[0].revision}/plan`),
  };
}

test('the GitHub job annotates, comments, keeps one change for each cluster, and is green once approved', async (context) => {
  const { shell, commit, merge, origin, lab, prod, read } = await setUp(context);
  const [, push, annotate, submit] = github.jobs.plan.steps.flatMap(({ run }) => run ?? []);
  const env = { BASE: 'origin/main', PR: 'https://git.example.com/ours/pull/7' };

  await commit({
    [PROD]: hostsIni({ workers: [...WORKERS, 'w5'] }),
    [LAB]: hostsIni({ controlPlanes: ['cp4', 'cp2', 'cp3'] }),
  });
  expect(await shell(annotate, env)).toEqual({
    status: 1,
    output: expect.stringContaining(`::error file=${LAB},line=10,title=control-plane-not-first::`),
  });
  const first = await shell(submit, env);
  expect(first.status, first.output).toBe(1);
  expect(first.output).toContain(`is waiting for review. ${origin}${(await changeOn(prod)).path}`);
  expect(read('posted.md').match(/^### .*/gm)).toEqual([
    `### ⛔ Blocked: ${LAB}`,
    `### ✅ Ready: ${PROD}`,
  ]);

  await commit({ [PROD]: W4, [LAB]: hostsIni() });
  expect((await shell(submit, env)).status).toBe(1);
  expect((await changeOn(lab)).status).toBe('cancelled');
  const { path, plan, revision, title } = await changeOn(prod);
  expect([revision, title]).toEqual([2, expect.stringContaining('w4')]);

  await approve(team.reviewer, path, plan);
  await commit({ [PROD]: hostsIni() + '[spare]\nw9\n' });
  expect(await shell('quorate approved --base main --pull-request "$PR"', env)).toEqual({
    status: 1,
    output: expect.stringContaining('is for other files'),
  });
  await commit({ [PROD]: `# for the launch\n${W4}` });
  expect(await shell(submit, env)).toEqual({
    status: 0,
    output: expect.stringContaining('is approved'),
  });

  await merge();
  expect(await shell(push)).toEqual({
    status: 0,
    output: expect.stringContaining('prod is now at revision 2'),
  });
  expect(await changeOn(prod)).toMatchObject({
    status: 'approved',
    revision: 2,
    inventoryState: 'edited',
  });
  expect((await shell(`quorate approved ${origin}${path}`)).status).toBe(0);
});

test('the GitLab jobs follow a profile setting, and a push never undoes work', async (context) => {
  const { shell, must, commit, merge, lab, read } = await setUp(context);
  const { name, tag, inventoryPath } = lab;
  await team.author.ok('PUT', `/clusters/${lab.id}`, {
    ...{ name, tag, inventoryPath },
    profile: { via: 'collection', extraVars: ['site.yml'] },
    extraVarsFiles: uploadOf({ 'site.yml': 'site: stale\n' }).files,
  });
  const [plan, push] = [gitlab.plan, gitlab.push].map(({ script }) => script.join('\n'));
  const base = await must('git rev-parse main');
  const env = {
    CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
    CI_MERGE_REQUEST_IID: '7',
    CI_MERGE_REQUEST_PROJECT_URL: 'https://git.example.com/ours',
  };

  await commit({ [LAB]: W4, 'inventory/web/hosts.ini': '[web]\nweb2\n' });
  expect(await shell(plan, env)).toEqual({
    status: 1,
    output: expect.stringContaining('Rebase the branch, push the base'),
  });
  await must(`git checkout -q main\n${push}\ngit checkout -q topic`);
  expect((await shell(plan, env)).output).toContain('is waiting for review');
  expect(read('repo/plan.md').match(/^### /gm)).toHaveLength(1);
  const change = await changeOn(lab);
  await approve(team.reviewer, change.path, change.plan);
  await must(plan, env);

  await merge();
  await must(push);
  expect(await shell(`git checkout -q ${base}\n${push}`)).toEqual({
    status: 1,
    output: expect.stringMatching(/is older than[^]*\n-w4/),
  });
  await start(team.author, change.path, change.plan);
  expect(await must(`git checkout -q main\n${push}`)).toContain(
    'is running on lab, so this push is held',
  );
  expect(
    await must(
      `echo '# local' >>${PROD}; cd inventory; quorate push inventory prod/hosts.ini --cluster prod`,
    ),
  ).toContain('no commit is recorded');
});
