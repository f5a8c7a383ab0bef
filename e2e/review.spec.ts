import { addEvidence, collected } from '../test/server/evidence';
import {
  ADD_WORKER,
  HOSTS,
  REPLACE_CP3,
  approve,
  newCluster,
  newDraft,
  submit,
  uploadOf,
} from '../test/server/scenario';
import { seriousViolations } from './support/axe';
import {
  button,
  checked,
  expect,
  field,
  findings,
  link,
  signInWith,
  test,
  visit,
} from './support/fixtures';
import { press } from './support/keyboard';

const SCREEN = { width: 1440, height: 900 };
test.use({ viewport: SCREEN });

const screensOf = async (page) =>
  (await page.evaluate(() => document.documentElement.scrollHeight)) / SCREEN.height;
const wholly = { ratio: 1 };
const keyCommands = (page) => page.getByRole('region', { name: 'Key commands' });
const reasons = (page) => page.getByLabel(/is acceptable$/);
const WITH_VAULT = uploadOf({
  'inventory.ini': HOSTS,
  'group_vars/all/vault.yml': '$ANSIBLE_VAULT;1.1;AES256\n3031\n',
});

async function openAsReviewer({ page, author, admin }, cluster, operation) {
  const change = await newDraft(author, cluster, { operations: [operation] });
  const plan = await submit(author, change);
  await signInWith(page, admin);
  await visit(page, change);
  return { change, plan };
}

test('replacing a control plane takes three screens, and the first is enough to start on', async ({
  page,
  author,
  admin,
}) => {
  const cluster = await newCluster(author, WITH_VAULT);
  const first = { ...REPLACE_CP3, host: 'cp1' };
  const { plan } = await openAsReviewer({ page, author, admin }, cluster, first);

  expect(await screensOf(page)).toBeLessThanOrEqual(3);
  expect(plan.findings.length).toBeGreaterThan(2);
  for (const { rule } of plan.findings) {
    await expect(page.locator('#review').getByText(rule).first()).toBeInViewport(wholly);
  }
  const movesHosts = ({ actions = [] }) => actions.some((action) => 'hosts' in action);
  for (const { command } of plan.steps.filter(movesHosts)) {
    await expect(keyCommands(page).locator('pre', { hasText: command })).toBeInViewport(wholly);
  }
  await expect(page.getByRole('list', { name: 'Quorum' })).toBeInViewport(wholly);
  await expect(button(page, /^Approve/)).toBeInViewport(wholly);
  await expect(button(page, 'Request changes')).toBeInViewport(wholly);

  const changing = plan.steps.filter(({ kind }) => kind === 'playbook' || kind === 'command');
  expect(new Set(await page.locator('#steps pre:visible').allTextContents())).toEqual(
    new Set(changing.map(({ command }) => command)),
  );

  await test.step('what is folded opens by keyboard, and fits a phone', async () => {
    await press(button(page, /Remove cp1/));
    await expect(page.getByText('This step cannot be undone')).toBeVisible();
    await press(button(page, /^Show the cluster at step/));
    await expect(page.getByRole('group', { name: 'Quorum timeline' })).toBeInViewport();
    await page.setViewportSize({ width: 390, height: 844 });
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await seriousViolations(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});

test('a new worker takes two screens at most, with nothing about quorum', async ({
  page,
  author,
  admin,
}) => {
  await openAsReviewer({ page, author, admin }, await newCluster(author), ADD_WORKER);
  expect(await screensOf(page)).toBeLessThanOrEqual(2);
  await expect(keyCommands(page).getByText('scale.yml --limit=w3')).toBeInViewport(wholly);
  await expect(page.getByRole('list', { name: 'Hosts touched' })).toContainText('w3 (192.0.2.23)');
  await expect(button(page, /^Approve/)).toBeInViewport(wholly);
  expect(await page.locator('main').innerText()).not.toMatch(/quorum/i);
});

test('a reason survives a reload and Back, and a vault file is asked about once', async ({
  page,
  author,
  admin,
}) => {
  const cluster = await newCluster(author, WITH_VAULT);
  await openAsReviewer({ page, author, admin }, cluster, ADD_WORKER);
  await reasons(page).fill('It holds only passwords.');
  await field(page, 'Comment').fill('Go ahead.');
  await page.reload();
  await expect(reasons(page)).toHaveValue('It holds only passwords.');
  await link(findings(page), 'unknown-variable').click();
  await page.waitForURL(/\/rules\//);
  await page.goBack();
  await expect(reasons(page)).toHaveValue('It holds only passwords.');
  await expect(field(page, 'Comment')).toHaveValue('Go ahead.');

  await button(page, /^Approve/).click();
  await expect(findings(page)).toContainText(/Acknowledged.*It holds only passwords/);
  await expect(page.locator('main')).not.toContainText('Needs acknowledgement');

  await openAsReviewer({ page, author, admin }, cluster, ADD_WORKER);
  await page.getByText('1 finding already acknowledged').click();
  await expect(page.locator('#review')).toContainText(
    /Acknowledged by .*until group_vars\/all\/vault\.yml changes: It holds only passwords/,
  );
  await expect(reasons(page)).toHaveCount(0);
  await button(page, /^Approve/).click();
  await expect(page.getByText(/^Approved by/)).toBeVisible();
});

test('a typed secret is warned of, and the next revision shows what changed', async ({
  page,
  author,
  admin,
}) => {
  const change = await newDraft(author, await newCluster(author));
  await approve(admin, change, await submit(author, change));
  await author.ok('POST', `${change}/reopen`);
  await visit(page, change);
  await button(page, 'Type a command').click();
  const warning = page.getByRole('status').filter({ hasText: 'This seems to hold' });
  await field(page, 'Command').fill('./register.sh --password=hunter2hunter2');
  await expect(warning).toBeVisible();
  await field(page, 'Command').fill('./register.sh --password="$PASSWORD"');
  await expect(warning).toHaveCount(0);
  await checked(page);
  await button(page, 'Submit for review').click();
  await expect(keyCommands(page)).toContainText('./register.sh');

  await signInWith(page, admin);
  await visit(page, change);
  await expect(page.locator('#since')).toContainText(
    /What changed since revision 1.*unknown-command.*was added.*register\.sh/s,
  );
});

test('a pod that is stuck Terminating is in the findings and the forecast', async ({
  page,
  author,
  admin,
}) => {
  const cluster = await newCluster(author);
  const stuck = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'db-0', namespace: 'shop', deletionTimestamp: '2020-01-01T00:00:00Z' },
    spec: { nodeName: 'w2', containers: [] },
    status: { phase: 'Running' },
  };
  const pods = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [stuck] }, null, 4);
  await addEvidence(author, cluster, collected({}, { at: new Date(Date.now() - 300_000) }));
  await addEvidence(author, cluster, `$ kubectl get pods -A -o json\n${pods}\n`);
  await openAsReviewer({ page, author, admin }, cluster, { key: 'a', type: 'remove', host: 'w2' });
  await expect(findings(page)).toContainText('would wait for shop/db-0, stuck Terminating');
  await page.getByText('Drain forecast', { exact: true }).click();
  await expect(page.getByRole('list', { name: 'Drain forecast' })).toContainText(
    /Stalls the drain.*shop\/db-0 is stuck Terminating/,
  );
});
