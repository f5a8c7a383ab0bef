import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execFileSync } from 'node:child_process';
import { HOSTS, newCluster } from '../test/server/scenario';
import { button, expect, field, fill, link, test, visit } from './support/fixtures';

const REPOSITORY = {
  'README.md': '# Our clusters\n',
  'inventory/lab/hosts.ini': HOSTS.replace(/^w2 .*\n/m, ''),
  'inventory/prod/hosts.ini': HOSTS,
  'inventory/prod/group_vars/all.yml': 'bin_dir: /opt/bin\nregistry_password: hunter2\n',
  'inventory/prod/credentials/kubeadm_certificate_key.creds': 'stays-at-home',
};

function writeRepository(): string {
  const root = test.info().outputPath('repository');
  for (const [path, text] of Object.entries(REPOSITORY)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

test('bad input names its file and line, and stays in the form', async ({ page }) => {
  const broken = HOSTS.replace('[kube_node]', '[kube_node:host]');
  await visit(page, '/clusters/new');
  await fill(page, { 'Or paste a hosts file': broken, Name: 'broken' });
  await expect(page.getByText('inventory.ini:9')).toBeVisible();
  await expect(button(page, 'Create cluster')).toBeDisabled();

  await fill(page, {
    'Or paste a hosts file': HOSTS,
    'Inventory path on the controller': '--become',
  });
  await button(page, 'Create cluster').click();
  await expect(page.getByText('An inventory path cannot start with -')).toBeVisible();
  await expect(field(page, 'Or paste a hosts file')).toHaveValue(HOSTS);
});

test('a slow import says how far it has got', async ({ page }) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route('**/api/v1/clusters', (route) => released.then(() => route.continue()));
  await page.route('**/api/v1/progress', (route) =>
    route.fulfill({ json: { stages: ['Storing 5 hosts'] } }),
  );
  await visit(page, '/clusters/new');
  await fill(page, { 'Or paste a hosts file': HOSTS, Name: 'slow' });
  await button(page, 'Create cluster').click();
  await expect(page.getByRole('status').filter({ hasText: 'Storing 5 hosts' })).toBeVisible();
  release();
  await expect(page.getByRole('heading', { name: 'slow', exact: true })).toBeVisible();
});

test('a folder offers its inventories, and its credentials never leave the browser', async ({
  page,
}) => {
  const sent = [];
  page.on('request', (request) => sent.push(request.postData()));
  await visit(page, '/clusters/new');
  await field(page, 'Choose a folder').setInputFiles(writeRepository());
  await page.getByRole('radio', { name: /prod\/hosts\.ini 5 hosts/ }).check();
  await expect(page.getByText('1 file left out')).toBeVisible();
  await expect(field(page, 'Inventory path on the controller')).toHaveValue(
    'inventory/prod/hosts.ini',
  );
  await fill(page, { Name: 'from a folder' });
  await button(page, 'Create cluster').click();

  await link(page, 'Variables').click();
  const variables = page.getByRole('list', { name: 'Variables' });
  await expect(variables).toContainText('registry_password');
  await expect(variables).not.toContainText('hunter2');
  await fill(page, { Variable: 'bin_dir' });
  await expect(variables.getByRole('listitem').first()).toContainText(
    /"\/opt\/bin".*group_vars\/all\.yml:1.*Overrides "\/usr\/local\/bin"/,
  );
  expect(sent.join()).toContain(btoa(HOSTS));
  expect(sent.join()).not.toContain(btoa('stays-at-home'));
});

test('a tar.gz imported again shows its differences, and becomes revision 2', async ({
  page,
  author,
}) => {
  const archive = test.info().outputPath('repository.tar.gz');
  execFileSync('tar', ['-czf', archive, '-C', writeRepository(), '.']);
  await visit(page, `/clusters/${(await newCluster(author)).id}/inventory/import`);
  await field(page, 'Choose a file or archive').setInputFiles(archive);
  await page.getByRole('radio', { name: /lab\/hosts\.ini/ }).check();
  await expect(page.getByRole('row', { name: 'Host removed w2 worker' })).toBeVisible();
  await button(page, 'Save as revision 2').click();
  await expect(page.getByRole('heading', { name: 'Since revision 1' })).toBeVisible();
});

test('5,000 hosts are searched, sorted and paged in the address, and a selection starts a removal', async ({
  page,
  author,
}) => {
  const text = `${HOSTS}\n[kube_node]\nnode[0001:4995]\n`;
  await visit(page, `/clusters/${(await newCluster(author, { text })).id}/hosts`);
  await expect(page.getByText('1–50 of 5,000')).toBeVisible();
  await fill(page, { 'Search hosts': 'node43' });
  await button(page, 'Host').click();
  await button(page, 'Host').click();
  await button(page, 'Next page').click();
  await field(page, 'Select node4321').check();
  await expect(page).toHaveURL(/q=node43&sort=name&order=descending&page=2&selected=node4321$/);

  await visit(page, page.url());
  await expect(page.getByRole('row').nth(1)).toContainText('node4349');
  await button(page, 'Select all 100').click();
  await expect(button(page, 'Replace 100 hosts…')).toBeVisible();
  await button(page, 'Clear').click();
  await field(page, 'Select node4321').check();
  await button(page, 'Remove 1 host…').click();
  await expect(field(page, 'Host to remove')).toHaveValue('node4321');
  await expect(page.getByText('node4321 · leaving')).toBeVisible();
});
