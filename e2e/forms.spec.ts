import { HOSTS, newCluster, setPolicy } from '../test/server/scenario';
import { button, expect, field, link, signInWith, test, visit } from './support/fixtures';

test('an older tab overwrites no policy, and "Saved." shows only while it is true', async ({
  page,
  admin,
}) => {
  const cluster = await newCluster(admin);
  await signInWith(page, admin);
  await visit(page, `/clusters/${cluster.id}/policy`);
  const age = field(page, 'Greatest age of evidence, in minutes');
  const saved = page.getByText('Saved.', { exact: true });
  for (const minutes of ['30', '40']) {
    await age.fill(minutes);
    await expect(saved).toHaveCount(0);
    await button(page, 'Save policy').click();
    await expect(saved).toBeVisible();
  }

  await setPolicy(admin, cluster, { approvers: 2, controlPlaneApprovers: 2 });
  await age.fill('50');
  await button(page, 'Save policy').click();
  await expect(page.getByText(/^Not saved: the policy changed/)).toBeVisible();
  await button(page, 'Reload').click();
  await expect(field(page, 'Approvers')).toHaveValue('2');
  await expect(age).toHaveValue('40');
});

test('a selection survives a reload and Back, a double click makes one draft, and the cluster is archived', async ({
  page,
  admin,
}) => {
  const text = `${HOSTS}[kube_node]\nworker-in-the-batch-pool-[001:200]\n`;
  const cluster = await newCluster(admin, { text });
  await signInWith(page, admin);
  await visit(page, `/clusters/${cluster.id}/hosts`);
  const selection = page.getByRole('group', { name: 'Selection' });

  // Too many names for an address.
  await field(page, 'Search hosts').fill('batch');
  await field(page, 'Select this page').check();
  await button(page, 'Select all 200').click();
  await visit(page, page.url());
  await expect(selection).toContainText('200 selected');
  await button(page, 'Clear').click();

  await field(page, 'Search hosts').fill('w1, W2, w9');
  await expect(page.getByText('Not in this inventory: w9')).toBeVisible();
  await field(page, 'Select this page').check();
  await button(page, 'Remove 2 hosts…').dblclick();
  await page.waitForURL('/changes/*');
  await page.goBack();
  await expect(selection).toContainText('2 selected');
  expect((await admin.ok('GET', `/changes?cluster=${cluster.id}`)).items).toHaveLength(1);

  await link(page, 'Settings').click();
  await button(page, 'Remove cluster').click();
  await button(page, 'Archive it').click();
  await link(page, /^\d+ archived$/).click();
  await link(page, cluster.name).click();
  await button(page, 'Restore').click();
  await expect(button(page, 'New change')).toBeVisible();
});
