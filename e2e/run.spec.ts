import { blockOutput } from '../test/check-blocks';
import {
  nodeList,
  passingOutput,
  passingReports,
  passUntil,
  recap,
  report,
  SERVER_TEST_VERSION,
} from '../test/run-output';
import {
  ADD_WORKER,
  REPLACE_CP3,
  approvalOf,
  newCluster,
  newDraft,
  submit,
} from '../test/server/scenario';
import { button, expect, field, link, signInWith, test, visit } from './support/fixtures';
import { seriousViolations } from './support/axe';
import { pagesOf, WITHOUT_POPPLER } from './support/pdf';

const FIVE_WORKERS = [{ ...ADD_WORKER, host: 'g[1:5]', address: '192.0.2.101' }];
const PHONE = { width: 390, height: 844 };

async function approved(author, admin, operations) {
  const cluster = await newCluster(author);
  const change = await newDraft(author, cluster, { operations });
  const plan = await submit(author, change);
  await admin.ok('POST', `${change}/decisions`, approvalOf(plan));
  return { cluster, change, plan };
}

const next = (page) => page.getByRole('region', { name: 'Next step' });
const heading = (page) => next(page).getByRole('heading', { level: 2 }).first();
const dialog = (page) => page.getByRole('dialog');

async function paste(page, output) {
  await field(next(page), 'Output').fill(output);
  await button(page, 'Check the output').click();
}

async function watcher(browser, client, url) {
  const page = await (await browser.newContext({ viewport: PHONE })).newPage();
  await signInWith(page, client);
  await visit(page, client.origin + url);
  return page;
}

test('a guided run fails, is retried, defers a host and closes', async ({
  page,
  browser,
  author,
  admin,
}) => {
  const { change, plan } = await approved(author, admin, FIVE_WORKERS);
  await visit(page, change);
  await button(page, 'Start the run').click();
  await expect(heading(page)).toContainText('Steps 1 to 3 of');
  const other = await watcher(browser, admin, `${change}/run`);

  await test.step('typed output survives a reload, and a failed check stops the run', async () => {
    const outputs = plan.steps.slice(0, 3).map((step) => passingOutput(step));
    const block = await next(page).locator('pre').textContent();
    const printed = blockOutput(block, outputs.with(0, 'version: 2.29.0'));
    await field(next(page), 'Output').fill(printed);
    await visit(page, `${change}/run`);
    await expect(field(next(page), 'Output')).toHaveValue(printed);
    expect(await seriousViolations(page)).toEqual([]);
    await button(page, 'Check the output').click();
    await expect(next(page).getByRole('alert')).toContainText('This step failed');
    await expect(next(other).getByRole('alert')).toContainText('This step failed');
    await expect(next(page).locator('pre')).toHaveText(plan.steps[0].command);
    await paste(page, outputs[0]);
    await expect(heading(page)).toContainText(/Steps? 4 /);
    await expect(heading(page)).toBeFocused();
    expect(await seriousViolations(page)).toEqual([]);
  });

  await test.step('a hold waits for a go, and the retry is narrowed', async () => {
    await passUntil(author, change, 'join:g2');
    await expect(next(page)).toContainText('Hold: wait for a go');
    await expect(field(next(page), 'Output')).toHaveCount(0);
    await button(page, 'Go').click();
    const rows = { g3: { ok: 80, failed: 1 }, g4: { ok: 0, unreachable: 1 } };
    await paste(page, recap(['g2', 'g3', 'g4', 'g5'], rows));
    await expect(next(page).locator('pre')).toHaveText(/scale\.yml --limit=g3,g4$/);
    await paste(page, recap(['g3', 'g4'], { g4: rows.g4 }));
    await expect(next(other).locator('pre')).toHaveText(/scale\.yml --limit=g4$/);
    expect(await other.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  });

  await test.step('the host that stays down is deferred', async () => {
    await button(next(page), 'Defer hosts').click();
    await expect(field(dialog(page), 'g4')).toBeChecked();
    await field(dialog(page), 'Reason').fill('Its switch port is dead.');
    await button(page, 'Defer them').click();
    await expect(next(page).locator('pre')).toContainText('-g4 ansible_host');
    await button(page, 'The edit is made').click();
    await expect(heading(page)).toContainText('Run 2 checks on cp1');
    await expect(next(page)).toContainText('g2, g3 and g5 are Ready');
    const outputs = [
      nodeList(['g2', 'g3', 'g5'], [], SERVER_TEST_VERSION),
      nodeList(['cp1', 'cp2', 'cp3', 'w1', 'w2', 'g1', 'g2', 'g3', 'g5'], [], SERVER_TEST_VERSION),
    ];
    await paste(page, blockOutput(await next(page).locator('pre').textContent(), outputs));
  });

  await button(page, 'Close the change').click();
  await expect(other.getByRole('heading', { name: 'Closed: 4 joined, 1 deferred' })).toBeVisible();

  await test.step('the as-run record prints as the runbook does', async (step) => {
    step.skip(...WITHOUT_POPPLER);
    await other.goto(author.origin + (await link(page, 'As-run record').getAttribute('href')));
    const pages = pagesOf(await other.pdf({ format: 'A4' }));
    for (const [index, one] of pages.entries()) {
      expect(one).toContain(plan.digest);
      expect(one).toContain(`Page ${index + 1} of ${pages.length}`);
    }
    expect(pages.join().replace(/\s+/g, ' ')).toContain('Deferred g4: Its switch port is dead.');
  });
  await button(page, 'Draft a follow-up').click();
  await expect(page.getByText('Join g4 with scale.yml').first()).toBeVisible();
  await other.context().close();
});

test('a second person says go, and an abandoned run asks what happened', async ({
  page,
  browser,
  author,
  admin,
}) => {
  const { cluster, change, plan } = await approved(author, admin, [REPLACE_CP3]);
  const policy = await admin.ok('GET', `/clusters/${cluster.id}/policy`);
  await admin.ok('PUT', `/clusters/${cluster.id}/policy`, {
    ...policy,
    secondPersonAtPointOfNoReturn: true,
  });
  await author.ok('POST', `${change}/run`, { digest: plan.digest });
  await passUntil(author, change, plan.pointOfNoReturn);
  await visit(page, `${change}/run`);
  await expect(next(page)).toContainText('A second person must say go');
  await expect(button(page, 'Go')).toHaveCount(0);
  await expect(page.getByRole('group', { name: 'The cluster at this step' })).toContainText('cp4');
  const other = await watcher(browser, admin, `${change}/run`);
  await button(other, 'Go').click();

  await paste(page, recap(['cp3'], { cp3: { failed: 1 } }));
  await expect(next(page).locator('pre').first()).toContainText('member list');
  await other.context().close();
  await button(page, 'Abandon').click();
  await field(dialog(page), 'cp3 in etcd’s member list').selectOption('absent');
  await field(dialog(page), 'cp3 in kubectl get nodes').selectOption('absent');
  await field(dialog(page), 'Reason').fill('The wipe hangs.');
  await button(page, 'Abandon the run').click();
  await expect(page.getByRole('heading', { name: 'Abandoned: 1 joined, 1 removed' })).toBeVisible();
  await expect(page.locator('pre')).toContainText('-cp3 ansible_host');
});

test('a runner’s log is shown live, and its journal closes the change', async ({
  page,
  author,
  admin,
}) => {
  const { change, plan } = await approved(author, admin, [ADD_WORKER]);
  const holder = 'a-test-runner';
  const step = plan.steps[0].id;
  await author.ok('POST', `${change}/run`, { digest: plan.digest });
  await author.ok('PUT', `${change}/run/lease`, { holder, label: 'ops@controller' });
  await visit(page, `${change}/run`);
  const events = [
    report('step-started', { step }),
    report('log', { step, text: 'reading galaxy.yml\n' }),
  ];
  await author.ok('POST', `${change}/run/events`, { holder, events });
  await expect(field(page, 'The runner’s log')).toContainText('reading galaxy.yml');
  await expect(button(page, 'Check the output')).toHaveCount(0);

  await author.ok('POST', `${change}/run/lease/release`, { holder });
  const header = { journal: 'quorate-run', formatVersion: 1, digest: plan.digest };
  const lines = [
    header,
    ...events,
    ...plan.steps.flatMap((one) => passingReports(one, SERVER_TEST_VERSION)),
  ];
  const buffer = Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  await field(page, 'Upload a journal').setInputFiles({
    name: 'journal.jsonl',
    mimeType: 'text/plain',
    buffer,
  });
  await expect(page.getByRole('heading', { name: 'Closed: 1 joined' })).toBeVisible();
});
