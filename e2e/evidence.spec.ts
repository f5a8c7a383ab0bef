import { addEvidence, collected, minutesAgo } from '../test/server/evidence';
import { HOSTS, newCluster, newDraft } from '../test/server/scenario';
import {
  button,
  checked,
  download,
  expect,
  field,
  fill,
  findings,
  link,
  test,
  visit,
} from './support/fixtures';

const BOX = 'Paste output, or drop files';

async function paste(page, text: string) {
  await fill(page, { [BOX]: text });
  await button(page, 'Add evidence').click();
}

test('a paste shows a dead member with the three answers, and its fix opens a plan', async ({
  page,
  author,
}) => {
  await visit(page, `/clusters/${(await newCluster(author)).id}`);
  await expect(page.getByRole('heading', { name: /^Health not seen/ })).toBeVisible();

  const output = collected({ cp1: { down: true } });
  await paste(page, output.slice(0, 300));
  await expect(page.getByRole('alert').filter({ hasText: 'Nothing was added' })).toContainText(
    'cut short',
  );
  await expect(field(page, BOX)).toHaveValue(output.slice(0, 300));

  await paste(page, output);
  const lead = page.getByRole('region', { name: 'Dead etcd member' });
  await expect(lead).toContainText(
    'Yes. 2 of 3 healthy. Writes work. One more failure is an outage.',
  );
  await expect(lead).toContainText('Do not restart cp2 or cp3.');
  await expect(lead).toContainText(/As root on cp2.*snapshot save/);
  await expect(page.getByRole('group', { name: 'Machines' })).toContainText(
    /cp1.*Not reporting.*Unhealthy/,
  );
  await expect(field(page, BOX)).toHaveValue('');

  await button(lead, 'Plan: Rebuild cp1').click();
  await checked(page);
  await expect(page.getByLabel('cp1 is down, and cannot be reached')).toBeChecked();
  await expect(page.locator('#checks')).not.toContainText('Blocked');
});

test('two dead members of three show as a lost quorum, and open a recovery', async ({
  page,
  author,
}) => {
  const cluster = await newCluster(author);
  await addEvidence(author, cluster, collected({ cp1: { down: true }, cp3: { down: true } }));
  await visit(page, `/clusters/${cluster.id}`);
  const lead = page.getByRole('region', { name: 'Dead etcd member' });
  await expect(lead.getByRole('heading', { name: 'etcd has lost its quorum' })).toBeVisible();
  await expect(lead).toContainText('As root on cp1');

  await button(lead, /^Plan: Recover/).click();
  await checked(page);
  for (const host of ['cp1', 'cp3'])
    await expect(page.getByLabel(`${host} is down, and cannot be reached`)).toBeChecked();
});

test('dropped files keep their age, old health is not green, and a foreign file is refused', async ({
  page,
  author,
}) => {
  const cluster = await newCluster(author);
  await visit(page, `/clusters/${cluster.id}`);
  const bare = (text: string) =>
    text
      .split('\n')
      .filter((line) => /^[[{]/.test(line))
      .slice(0, 4)
      .join('\n');
  const files = [
    ['ours.txt', bare(collected())],
    ['theirs.txt', bare(collected({}, { name: 'another' }))],
  ];
  const dataTransfer = await page.evaluateHandle(
    ({ files, lastModified }) => {
      const transfer = new DataTransfer();
      for (const [name, text] of files)
        transfer.items.add(new File([text], name, { lastModified }));
      return transfer;
    },
    { files, lastModified: minutesAgo(200).getTime() },
  );
  await field(page, BOX).dispatchEvent('drop', { dataTransfer });

  await expect(page.getByRole('alert').filter({ hasText: 'theirs.txt' })).toContainText(
    'another cluster',
  );
  await expect(page.getByText('Evidence from 3 h ago is too old to rely on')).toBeVisible();
  await expect(page.getByText('Was healthy').first()).toBeVisible();
  await expect(page.getByText('Healthy', { exact: true })).toHaveCount(0);

  await link(page, 'Collect it again').click();
  expect(String(await download(page, link(page, 'Download collect.sh')))).toMatch(/^#!\/bin\/sh/);
  await page.getByText('Keep it fresh from cron').click();
  await expect(
    page.getByText(`${author.origin}/api/v1/clusters/${cluster.id}/evidence`),
  ).toBeVisible();
  await expect(page.getByRole('group', { name: 'etcd history' })).toContainText('First listed');

  await button(page, 'Forget all evidence').click();
  await button(page, 'Forget it').click();
  await expect(page.getByText('Plans assume that the inventory is true')).toBeVisible();
  await expect(page.getByRole('dialog')).toHaveCount(0);
});

test('an upload shows its progress, and a large one that is refused says why', async ({
  page,
  author,
}) => {
  await visit(page, `/clusters/${(await newCluster(author)).id}/evidence`);
  await page.route(
    '**/evidence?*source=*',
    async (route) => {
      await expect(page.getByRole('progressbar', { name: 'Reading the evidence' })).toBeVisible();
      await route.continue();
    },
    { times: 1 },
  );
  const choose = (name: string, text: string) =>
    field(page, 'Choose files').setInputFiles({
      name,
      mimeType: 'text/plain',
      buffer: Buffer.from(text),
    });
  await choose('all.txt', collected());
  await expect(page.getByRole('status').filter({ hasText: 'Read all.txt' })).toContainText(
    'Nodes (5)',
  );

  await choose('tail.txt', `### run: kubectl get nodes\n${'more output\n'.repeat(400_000)}`);
  await expect(page.getByRole('alert').filter({ hasText: 'tail.txt' })).toContainText('cut short');
});

test('drift opens its plan, and a removal shows its drain forecast', async ({ page, author }) => {
  const w3 = { address: '192.0.2.23', roles: ['worker'] };
  const text = `${HOSTS}\n[kube_node]\nw3 ansible_host=${w3.address} ip=${w3.address}\n`;
  const cluster = await newCluster(author, { text });
  await page.goto(
    await newDraft(author, cluster, { operations: [{ key: 'a', type: 'remove', host: 'w3' }] }),
  );
  await expect(findings(page)).toContainText('evidence-missing');
  await paste(page, collected({ w3 }));
  await expect(page.getByRole('list', { name: 'Drain forecast' })).toContainText(
    /Stalls the drain.*shop\/orders-db.*Lost.*data-orders-db-0/,
  );
  await expect(findings(page)).toContainText('drain-blocked');

  await addEvidence(author, cluster, collected());
  await visit(page, `/clusters/${cluster.id}/hosts?state=attention`);
  await expect(page.getByRole('row').nth(1)).toContainText(/w3.*No Node/);
  await link(page, 'Overview').click();
  await button(page.getByRole('list', { name: 'Drift' }), 'Plan: Join w3').click();
  await expect(field(page, 'Title')).toHaveValue('Join w3');
});
