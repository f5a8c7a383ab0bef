import { passUntil } from '../test/run-output';
import { approvalOf, newCluster, newDraft } from '../test/server/scenario';
import { seriousViolations } from './support/axe';
import { button, checked, expect, field, fill, steps, test, visit } from './support/fixtures';

test('a rolling change is composed, stopped after a wave and followed up', async ({
  page,
  author,
  admin,
}) => {
  const change = await newDraft(author, await newCluster(author), { operations: [] });
  await visit(page, change);
  await button(page, 'Patch or reboot').click();
  await page.getByText('Waves (default)').click();
  await fill(page, { Hosts: 'kube_node', Command: 'patch --password=hunter2-x' });

  await test.step('a secret is not saved', async () => {
    await expect(page.locator('#checks')).toContainText('Not saved: what you typed');
    expect(JSON.stringify(await author.ok('GET', `${change}/draft`))).not.toContain('hunter2');
  });

  await fill(page, { Command: 'apt-get -y upgrade', 'Most hosts at once': '50%' });
  await field(page, 'Reboot').selectOption('Yes');
  await checked(page);
  await expect(steps(page).filter({ hasText: 'The same in 1 more wave' })).toContainText('w2');
  expect(await seriousViolations(page)).toEqual([]);
  await button(page, 'Submit for review').click();
  await expect(button(page, 'Edit')).toBeVisible();

  const plan = await author.ok('GET', `${change}/revisions/1/plan`);
  await admin.ok('POST', `${change}/decisions`, approvalOf(plan));
  await author.ok('POST', `${change}/run`, { digest: plan.digest });
  await visit(page, `${change}/run`);
  await button(page, 'Stop after a wave').click();
  await button(page, 'Stop after wave 1').click();
  await expect(page.getByText('The run stops after wave 1')).toBeVisible();
  await passUntil(author, change, 'drain:w2');
  await button(page, 'Stop, and free the cluster').click();
  await expect(page.getByRole('heading', { name: 'Stopped: 1 of 2 waves done' })).toBeVisible();

  await button(page, 'Draft a follow-up').click();
  await expect(field(page, 'Hosts')).toHaveValue('w2');
  await expect(field(page, 'Most hosts at once')).toHaveValue('50%');
});
