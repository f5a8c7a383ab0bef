import { resolve } from 'node:path';
import { gitRepository } from '../test/git-repository';
import { passUntil } from '../test/run-output';
import { HOSTS } from '../test/server/scenario';
import { button, download, expect, field, link, signInWith, test, visit } from './support/fixtures';

const PULL_REQUEST = 'https://git.example.com/ours/pull/7';
const FILES = {
  'requirements.yml': 'collections: [{ name: kubernetes_sigs.kubespray, version: 2.30.0 }]',
  'site.yml': 'site: east\n',
  'inventory/north/hosts.ini': HOSTS,
  'inventory/north/quorate.yml': '{ via: collection, extraVars: [../../site.yml] }',
  'inventory/south/hosts.ini': HOSTS,
};
const WITH_W3 = HOSTS.replace(
  '\n[all:vars]',
  'w3 ansible_host=192.0.2.23 ip=192.0.2.23\n\n[all:vars]',
);

test('a pull request is approved, merged before its window, run and closed', async ({
  page,
  site,
  author,
  admin,
}) => {
  const folder = test.info().outputPath('ours');
  const { token } = await author.withToken(['plan', 'inventory']);
  const quorate = [process.execPath, resolve('bin/quorate.js')];
  const git = await gitRepository(folder, quorate, FILES, {
    QUORATE_URL: site.origin,
    QUORATE_TOKEN: token,
  });

  await visit(page, '/clusters/new');
  await field(page, 'Choose a folder').setInputFiles(folder);
  await expect(page.getByText('The tag v2.30.0 is from requirements.yml.')).toHaveCount(2);
  await button(page, 'Import 2 clusters').click();
  await expect(link(page, 'south')).toBeVisible();

  await git.must('git checkout -qb topic');
  await git.commit({ 'inventory/north/hosts.ini': WITH_W3 });
  const options = `--base main --pull-request ${PULL_REQUEST}`;
  const change = /\/changes\/\S+/.exec(await git.must(`quorate submit ${options}`))[0];

  await signInWith(page, admin);
  await visit(page, change);
  await expect(link(page, 'git.example.com/ours/pull/7')).toHaveAttribute('href', PULL_REQUEST);
  await expect(page.getByText('kubernetes_sigs.kubespray.scale').first()).toBeVisible();
  expect(String(await download(page, link(page, 'Download change.patch')))).toContain('\n+w3 ');
  await button(page, /^Approve/).click();
  await expect(page.getByText('Approved by Test admin')).toBeVisible();
  await git.must(`quorate approved ${options}`);

  await git.merge();
  await git.must('quorate push repository');
  await visit(page, change);
  await button(page, 'Start the run').click();
  await expect(page).toHaveURL(/\/run$/);
  await expect(page.getByText(/^Commit \w{8} already holds this plan’s edit/)).toBeVisible();
  await passUntil(admin, change);
  await button(page, 'Close the change').click();
  await expect.poll(async () => (await admin.ok('GET', change)).status).toBe('done');

  await link(page, 'north').click();
  await expect(page.getByText('inventory revision 3')).toBeVisible();
  await expect(page.getByText(/Git still lacks|has not run/)).toHaveCount(0);
});
