import { HOSTS, newCluster } from '../test/server/scenario';
import { button, checked, expect, field, fill, findings, steps, test } from './support/fixtures';

test('a pasted procedure has its faulty line marked, and the right plan offered', async ({
  page,
  author,
}) => {
  await page.goto(`/clusters/${(await newCluster(author)).id}/procedure`);
  await button(page, 'Add an inventory edit').click();
  const commands =
    '# From the wiki\n$ ansible-playbook -i inventory/test/inventory.ini -b \\\n    scale.yml --limit=w3';
  await fill(page, {
    '1. The hosts file from here on': HOSTS.replace(
      '\n[all:vars]',
      'w3 ansible_host=192.0.2.23 ip=192.0.2.23\n\n[all:vars]',
    ),
    '2. Commands': commands,
  });
  const belowLine3 = page.locator('p', { hasText: /^3 +scale\.yml/ }).locator('+ div');
  await expect(belowLine3).toContainText('facts-before-limit');

  await page.reload();
  await expect(field(page, '2. Commands')).toHaveValue(commands);
  await button(page, 'Start a change from my steps').click();
  await checked(page);
  await expect(steps(page)).toHaveCount(2);
  await expect(findings(page)).toContainText('facts-before-limit');

  await page.goBack();
  await button(page, 'Start a change from this plan').click();
  await expect(field(page, 'New host')).toHaveValue('w3');
  await checked(page);
  await expect(page.locator('#checks')).not.toContainText('Blocked');
});
