import { credentialsOf } from '../test/server/client';
import { startReceiver } from '../test/server/receiver';
import { approve, hoursAhead, newCluster, newDraft, submit } from '../test/server/scenario';
import { button, expect, field, fill, link, signInWith, test, visit } from './support/fixtures';

const shownOnce = (page) => page.getByRole('status').locator('pre').innerText();

test('an invited reviewer sets a password, finds the change by keyboard, and comments', async ({
  page,
  browser,
  admin,
  author,
}) => {
  const change = await newDraft(author, await newCluster(author), { title: 'Grow the batch pool' });
  await submit(author, change);
  await signInWith(page, admin);
  await visit(page, '/accounts');
  const { email, password } = credentialsOf('invited');
  await fill(page, { Name: 'Invited reviewer', Email: email });
  await expect(field(page, 'Role on all clusters')).toHaveValue('');
  await field(page, 'Role on all clusters').selectOption('reviewer');
  await button(page, 'Invite').click();

  const invited = await browser.newPage();
  await visit(invited, (await shownOnce(page)).trim());
  await invited.getByLabel(/password/i).fill(password);
  await button(invited, 'Set password and sign in').click();
  await expect(link(invited, 'Inbox')).toBeVisible();
  await visit(invited, invited.url());
  await invited.keyboard.press('ControlOrMeta+K');
  await invited.getByRole('combobox', { name: /^Search/ }).fill('batch pool');
  await expect(invited.getByRole('option', { name: /Grow the batch pool/ })).toBeVisible();
  await invited.keyboard.press('Enter');

  await fill(invited, { 'Comment on the plan': 'Is the rack powered?' });
  await button(invited, 'Post comment').click();
  await expect(invited.getByRole('list', { name: 'Comments' })).toContainText('rack powered');
  await invited.close();
});

test('a freeze stops a start until it is lifted, and the audit trail holds both', async ({
  page,
  admin,
  author,
}) => {
  const cluster = await newCluster(author);
  const change = await newDraft(author, cluster);
  await approve(admin, change, await submit(author, change));
  await signInWith(page, admin);
  await visit(page, `/clusters/${cluster.id}/policy`);
  await page.getByText(`Freeze ${cluster.name}`).click();
  const { start, end } = hoursAhead(-1, 5);
  await fill(page, {
    Reason: 'Year end',
    'Freeze starts': start,
    'Freeze ends': end,
    'Time zone': 'UTC',
  });
  await button(page, 'Add freeze').dblclick();
  await expect(page.getByRole('list', { name: 'Freezes' })).toContainText('Year end');

  await visit(page, change);
  await expect(page.getByText(/Changes are frozen until .*Year end/).first()).toBeVisible();
  await expect(button(page, 'Start the run')).toHaveCount(0);
  await page.goBack();
  await button(page, 'Lift').click();
  await button(page, 'Lift it').click();
  await expect(page.getByText('Year end')).toHaveCount(0);
  await visit(page, change);
  await expect(button(page, 'Start the run')).toBeVisible();

  await visit(page, `/audit?action=freeze&cluster=${cluster.id}`);
  await expect(page.getByRole('group', { name: 'Audit events' }).locator('tbody tr')).toHaveCount(
    2,
  );
  await button(page, 'Verify the chain').click();
  await expect(page.getByText('The chain holds')).toBeVisible();
});

test('a token works until it is revoked', async ({ page, site }) => {
  await visit(page, '/profile');
  await fill(page, { Name: 'Nightly' });
  await button(page, 'Make token').click();
  const headers = { authorization: `Bearer ${(await shownOnce(page)).trim()}` };
  const status = async () => (await fetch(`${site.origin}/api/v1/clusters`, { headers })).status;
  expect(await status()).toBe(200);
  await button(page, 'Revoke').click();
  await button(page, 'Revoke the token').click();
  await expect.poll(status).toBe(401);
});

test('a webhook hears of a submission', async ({ page, admin, author }) => {
  const receiver = await startReceiver();
  const cluster = await newCluster(author);
  await signInWith(page, admin);
  await visit(page, '/webhooks');
  await fill(page, { Name: 'Chat', Address: receiver.origin });
  await field(page, 'Format').selectOption('slack');
  await field(page, 'Cluster').selectOption(cluster.id);
  await button(page, 'Add webhook').dblclick();
  await expect(link(page, 'Chat')).toBeVisible();
  await submit(author, await newDraft(author, cluster));
  await expect.poll(() => receiver.calls[0]?.body).toContain('Submitted for review');
  receiver.stop();
});
