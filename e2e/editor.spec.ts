import { strFromU8, unzipSync } from 'fflate';
import {
  HOSTS,
  REPLACE_CP3,
  approvalOf,
  newCluster,
  newDraft,
  submit,
} from '../test/server/scenario';
import {
  button,
  checked,
  download,
  expect,
  field,
  fill,
  findings,
  link,
  signInWith,
  steps,
  test,
  visit,
} from './support/fixtures';

async function openDraft(page, author, draft = {}) {
  const change = await newDraft(author, await newCluster(author), draft);
  await page.goto(change);
  await checked(page);
  return change;
}

const stepRunning = (page, playbook: string) =>
  steps(page).filter({ has: page.locator('pre', { hasText: playbook }) });

test('deleted, moved and typed steps are judged like generated ones', async ({ page, author }) => {
  await openDraft(page, author);
  const checks = page.locator('#checks');
  const facts = stepRunning(page, 'playbooks/facts.yml');
  const generated = await steps(page).getByRole('heading').allTextContents();

  await button(facts, /^Delete step/).click();
  await expect(findings(page)).toContainText('facts-before-limit');
  await button(page, 'Put back').click();
  await checked(page);
  await expect(checks).not.toContainText('Blocked');
  await expect(steps(page).getByRole('heading')).toHaveText(generated);

  const scale = stepRunning(page, 'scale.yml');
  const place = async (step) => Number(await step.locator('span').first().textContent());
  while ((await place(facts)) < (await place(scale))) await button(facts, /down$/).click();
  await expect(findings(page)).toContainText('facts-before-limit');
  await button(page, 'Reset to generated').click();
  await expect(steps(page).getByRole('heading')).toHaveText(generated);

  await button(page, 'Type a command').click();
  await fill(page, { Command: './our-own-script.sh' });
  await expect(findings(page)).toContainText('unknown-command');
  await expect(steps(page).last()).toContainText('unknown-command');
});

test('an edited step keeps its backout, and follows a wider range', async ({ page, author }) => {
  const operations = [{ key: 'add', type: 'add', host: 'x[01:08]', address: '192.0.2.101' }];
  await openDraft(page, author, { operations });
  const last = stepRunning(page, 'scale.yml').last();
  await button(last, /^Edit step/).click();
  const command = field(page, 'Command');
  await command.fill(`${await command.inputValue()} --forks=7`);
  const edited = stepRunning(page, '--forks=7');
  await expect(edited).toContainText('remove-node.yml');

  await fill(page, { 'New host': 'x[01:30]' });
  await expect(stepRunning(page, 'scale.yml').last()).toContainText('x30');
  await expect(edited).toHaveCount(1);

  await command.fill(`SSHPASS=hunter2 ${await command.inputValue()}`);
  await expect(page.getByText('This seems to hold a password')).toBeVisible();
});

test('a change can be own steps alone', async ({ page, author }) => {
  await openDraft(page, author, { operations: [] });
  await button(page, 'Edit the inventory').click();
  await expect(field(page, 'The hosts file from here on')).toHaveValue(HOSTS);
  await fill(page, {
    'The hosts file from here on': HOSTS.replace('cp1 ', 'cp0 ip=192.0.2.10\ncp1 '),
  });
  await button(page, 'Type a command').click();
  await fill(page, { Command: 'ansible-playbook -i hosts.ini -b cluster.yml' });
  await expect(findings(page)).toContainText('control-plane-not-first');
});

test('an uploaded list, an estimate and the preview run reach the plan', async ({
  page,
  author,
}) => {
  await openDraft(page, author, { operations: [] });
  await button(page, 'Add from a list').click();
  const buffer = Buffer.from(
    '\ufeffName\tIP\r\ngpu1\t192.0.2.31\r\ngpu2\t192.0.2.32\r\n',
    'utf16le',
  );
  await field(page, 'Upload a list').setInputFiles({
    name: 'hosts.txt',
    mimeType: 'text/plain',
    buffer,
  });
  await page.getByText('Groups, labels, taints and variables').click();
  await fill(page, { Labels: 'rack=r4' });
  await page.getByLabel('Add an optional preview run').check();
  await expect(stepRunning(page, '--check')).toHaveCount(1);

  await steps(page).first().getByLabel('Estimate').fill('6000');
  await expect(page.getByText(/steps, estimated 10\d h/)).toBeVisible();

  const zip = await download(page, link(page, 'Download the inventory after this step').first());
  const files = Object.values(unzipSync(new Uint8Array(zip))).map((file) => strFromU8(file));
  expect(files.join()).toMatch(/gpu1[^]*r4/);
});

test('a window in a daylight-saving gap, or one that runs backwards, cannot be submitted', async ({
  page,
  author,
}) => {
  await openDraft(page, author);
  await fill(page, {
    'Window starts': '2027-03-28T02:30',
    'Window ends': '2027-03-28T01:00',
    'Time zone': 'Europe/Berlin',
  });
  await expect(page.locator('#checks')).toContainText('does not exist in Europe/Berlin');
  await fill(page, { 'Window starts': '2027-03-28T03:30' });
  await expect(page.locator('#checks')).toContainText('must end after it starts');
  await expect(button(page, 'Submit for review')).toBeDisabled();
});

test('what could not be saved survives a reload', async ({ page, author }) => {
  const change = await openDraft(page, author);
  await page.route('**/draft', (route) =>
    route.request().method() === 'PUT' ? route.abort() : route.continue(),
  );
  await fill(page, { Title: 'Typed while the network was down' });
  await expect(page.getByText('The server cannot be reached')).toBeVisible();

  page.on('dialog', (dialog) => dialog.accept());
  await page.reload();
  await expect(field(page, 'Title')).toHaveValue('Typed while the network was down');
  await page.unrouteAll();
  await checked(page);
  expect((await author.ok('GET', change)).title).toBe('Typed while the network was down');
});

test('two authors lose nothing: other fields are joined, and a clash is shown', async ({
  page,
  browser,
  admin,
  author,
}) => {
  const change = await openDraft(page, author);
  const second = await browser.newPage();
  await signInWith(second, await admin.addUser('author', 'second-author'));
  await second.goto(page.url());
  await checked(second);
  const saved = async () => (await author.ok('GET', `${change}/draft`)).draft;

  await fill(page, { Title: 'From the first author' });
  await expect.poll(saved).toMatchObject({ title: 'From the first author' });
  await fill(second, { Why: 'From the second author' });
  await expect(field(second, 'Title')).toHaveValue('From the first author');
  await expect(second.getByText('also holds edits that were saved elsewhere')).toBeVisible();
  await expect.poll(saved).toMatchObject({ description: 'From the second author' });

  // The first author's page is kept from learning of the next save before it makes its own.
  await page.route('**/draft/check', () => undefined);
  await fill(second, { 'New host': 'w8', Why: 'Said again' });
  await expect.poll(saved).toMatchObject({ description: 'Said again' });
  await fill(page, { 'New host': 'w9' });
  await expect(page.getByRole('list', { name: 'Clashes' })).toContainText(/host: w9[^]*host: w8/);
  expect((await saved()).operations[0].host).toBe('w8');
  await button(page, 'Keep mine').click();
  await expect.poll(saved).toMatchObject({
    title: 'From the first author',
    description: 'Said again',
    operations: [{ host: 'w9' }],
  });
  await second.close();
});

test('edits to a draft that was submitted meanwhile become a new change', async ({
  page,
  author,
}) => {
  const change = await openDraft(page, author);
  await submit(author, change);
  await fill(page, { Title: 'Typed too late' });
  await button(page, 'Save mine as a new change').click();
  await expect(page).not.toHaveURL(change);
  await expect(field(page, 'Title')).toHaveValue('Typed too late');
});

test('a finding is fixed with one click, which can be undone', async ({ page, author }) => {
  await openDraft(page, author, { operations: [{ ...REPLACE_CP3, order: 'remove-first' }] });
  await button(findings(page), 'Let the planner choose the order').click();
  await expect(field(page, 'Order')).toHaveValue('auto');
  await expect(findings(page)).not.toContainText('add-before-remove');
  await button(page, 'Undo').click();
  await expect(findings(page)).toContainText('add-before-remove');
});

test('a plan that the inventory has overtaken says so, and is planned again', async ({
  page,
  admin,
  author,
}) => {
  const cluster = await newCluster(author);
  const change = await newDraft(author, cluster);
  await admin.ok('POST', `${change}/decisions`, approvalOf(await submit(author, change)));
  await author.ok('POST', `/clusters/${cluster.id}/revisions`, {
    upload: { text: `${HOSTS}kubelet_max_pods=70\n` },
  });

  await visit(page, change);
  await expect(page.getByText("The cluster's inventory has changed").first()).toBeVisible();
  await expect(button(page, 'Mark done')).toHaveCount(0);
  await button(page, 'Plan again').click();
  await expect(page.getByRole('heading', { name: 'What changed since revision 1' })).toBeVisible();
  expect(await author.ok('GET', change)).toMatchObject({ status: 'in-review', stale: [] });
});

test('pages check permission on the server', async ({ page, context, admin, author }) => {
  const cluster = await newCluster(author, undefined, 'not-for-strangers');
  const change = await newDraft(author, cluster);
  const forWriters = [
    '/clusters/new',
    `/clusters/${cluster.id}/settings`,
    `/clusters/${cluster.id}/inventory/import`,
  ];

  await signInWith(page, await admin.addUser('viewer'));
  for (const path of [...forWriters, '/accounts', '/audit']) {
    await page.goto(path);
    await expect(page).toHaveURL('/forbidden');
  }
  await page.goto(change);
  await expect(page.getByText('This is a draft')).toBeVisible();
  await expect(page.getByRole('textbox')).toHaveCount(0);

  await context.clearCookies();
  for (const path of ['/clusters', `/clusters/${cluster.id}/hosts`, change]) {
    const response = await page.request.get(path, { maxRedirects: 0 });
    expect(response.headers().location).toMatch(/^\/sign-in/);
    expect(await response.text()).not.toContain('not-for-strangers');
  }
});
