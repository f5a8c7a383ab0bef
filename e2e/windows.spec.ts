// Three typical change windows, each from its import to a closed change, by the pages alone.
import { collected } from '../test/server/evidence';
import { HOSTS } from '../test/server/scenario';
import {
  button,
  checked,
  expect,
  field,
  fill,
  link,
  signInWith,
  test,
  visit,
} from './support/fixtures';
import { turnsOf } from './support/turns';

async function importCluster(page, name, evidence) {
  await visit(page, '/clusters/new');
  await fill(page, { 'Or paste a hosts file': HOSTS, Name: name });
  await field(page, 'Kubespray tag').selectOption('v2.30.0');
  await button(page, 'Create cluster').click();
  await fill(page, { 'Paste output, or drop files': evidence });
  await button(page, 'Add evidence').click();
  await expect(page.getByRole('heading', { name: /^\d of 3 healthy/ })).toBeVisible();
}

async function submit(page) {
  await checked(page);
  await button(page, 'Submit for review').click();
  await expect(page.getByRole('heading', { name: 'Key commands' })).toBeVisible();
}

async function pageOf(browser, client, url) {
  const page = await browser.newPage({ viewport: { width: 390, height: 844 } });
  await signInWith(page, client);
  await visit(page, url);
  return page;
}

async function approve(reviewer) {
  for (const reason of await reviewer.getByLabel(/is acceptable$/).all()) {
    await reason.fill('Deployments are paused.');
  }
  await button(reviewer, /^Approve/).click();
  await expect(reviewer.getByText('Approved by Test admin')).toBeVisible();
}

/** Answers each step as a cluster would on which all goes well. */
async function runToTheEnd(page, client, outcome) {
  await page.waitForURL(/\/run$/);
  const next = page.getByRole('region', { name: 'Next step' });
  for await (const turn of turnsOf(page, client)) {
    if (turn.output) await field(next, 'Output').fill(turn.output);
    await button(next, turn.button).click();
  }
  await button(page, 'Close the change').click();
  await expect(page.getByRole('heading', { name: `Closed: ${outcome}` })).toBeVisible();
}

async function approveAndStart(page, browser, admin) {
  await submit(page);
  const reviewer = await pageOf(browser, admin, page.url());
  await approve(reviewer);
  await reviewer.close();
  await visit(page, page.url());
  await button(page, 'Start the run').click();
}

async function expectMembers(page, cluster, members) {
  await link(page, cluster).click();
  await expect(page.getByRole('heading', { name: /^3 of 3 healthy/ })).toBeVisible();
  const rows = page.getByRole('group', { name: 'etcd members' }).locator('td:first-child');
  await expect(rows).toContainText(members);
  await expect(page.getByText('inventory revision 2')).toBeVisible();
  await expect(page.getByRole('heading', { name: 'Drift' })).toHaveCount(0);
}

test('twenty GPU workers are added', async ({ page, browser, admin }) => {
  await importCluster(page, 'gpus', collected());
  await button(page, 'New change').click();
  await fill(page, { Title: 'Add twenty GPU workers' });
  await button(page, 'Add a host').click();
  await fill(page, { 'New host': 'gpu[01:20]', 'Node address': '192.0.2.101' });
  await approveAndStart(page, browser, admin);
  await runToTheEnd(page, admin, '20 joined');
  await expectMembers(page, 'gpus', ['cp1', 'cp2', 'cp3']);
  await expect(page.getByText('25 hosts', { exact: true })).toBeVisible();
});

test('the first control plane is replaced while it is healthy', async ({
  page,
  browser,
  admin,
}) => {
  await importCluster(page, 'planned', collected());
  await button(page, 'New change').click();
  await fill(page, { Title: 'Replace cp1' });
  await button(page, 'Replace a host').click();
  await fill(page, { 'Host to replace': 'cp1', 'New host': 'cp4', 'Node address': '192.0.2.14' });
  await approveAndStart(page, browser, admin);
  await runToTheEnd(page, admin, '1 joined, 1 removed');
  await expectMembers(page, 'planned', ['cp2', 'cp3', 'cp4']);
});

test('a dead member is replaced at night, with break-glass', async ({ page, admin }) => {
  await signInWith(page, admin);
  await importCluster(page, 'night', collected({ cp1: { down: true } }));
  await button(page, 'Plan: Replace cp1 with another machine').click();
  await fill(page, { 'New host': 'cp4', 'Node address': '192.0.2.14' });
  await submit(page);
  await page.getByText('Start without approval').click();
  await button(page, 'Break glass').click();
  await fill(page, { 'Why this cannot wait': 'Nobody answers.' });
  await button(page, 'Break glass and start').click();
  await runToTheEnd(page, admin, '1 joined, 1 removed');

  const reviewer = await admin.addUser('reviewer', 'morning');
  await expectMembers(page, 'night', ['cp2', 'cp3', 'cp4']);
  await signInWith(page, reviewer);
  await visit(page, '/inbox');
  await link(page, /cp1/).click();
  await fill(page, { 'What your review found': 'The disk had failed.' });
  await button(page, 'It was justified').click();
  await expect(page.getByText('Started with break-glass: justified')).toBeVisible();
});
