import { seriousViolations } from './support/axe';
import { button, expect, installation, link, strictTest as test, visit } from './support/fixtures';

let site;
test.beforeAll(async () => (site = await installation(['--demo'])));
test.afterAll(() => site.remove());

test('the demo has a change in each state, and one person can play both parts', async ({
  page,
}) => {
  await visit(page, `${site.origin}/changes`);
  await button(page, 'Sign in as author').click();
  const states = [
    'Draft',
    'In review',
    'Blocked',
    'Changes requested',
    'Approved',
    'Done',
    'Cancelled',
  ];
  for (const state of states) await expect(page.getByRole('table')).toContainText(state);

  await link(page, 'Replace cp3 with cp4').click();
  await expect(page.getByText('Your role does not let you review changes.')).toBeVisible();
  await button(page, 'Switch to the reviewer').click();
  await expect(button(page, /^Approve/)).toBeEnabled();
});

test('the demo has a healthy, a broken and a drifting cluster, and renews its evidence', async ({
  page,
}) => {
  await page.request.post(`${site.origin}/api/v1/session/demo`, { data: { role: 'author' } });
  await visit(page, `${site.origin}/clusters`);
  const row = (name: string) =>
    page
      .getByRole('row')
      .filter({ has: link(page, name) })
      .first();
  await expect(row('production')).toContainText(/Healthy.*1 failure.*None seen.*CHG-\d+/);
  await expect(row('payments')).toContainText(/At risk.*0 failures/);
  await expect(row('analytics')).toContainText('2 differences');
  await expect(row('edge')).toContainText(/Unknown.*None yet/);

  await link(row('payments'), 'payments').click();
  await link(page, 'Evidence').click();
  const added = page.getByRole('list', { name: 'Evidence added' }).locator('> li');
  await expect(added).toHaveCount(1);
  await button(page, 'Refresh the demo’s evidence').click();
  await expect(added).toHaveCount(2);
});

test('a command is copied exactly, by its button or by hand', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.request.post(`${site.origin}/api/v1/session/demo`, { data: { role: 'author' } });
  const [change] = (
    await (await page.request.get(`${site.origin}/api/v1/changes?status=approved`)).json()
  ).items;
  const plan = await (
    await page.request.get(`${site.origin}/api/v1/changes/${change.id}/revisions/1/plan`)
  ).json();

  await visit(page, `${site.origin}/changes/${change.id}`);
  const { command } = plan.steps.find(({ kind }) => kind === 'playbook');
  const block = page.locator('pre', { hasText: command }).first();
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await button(block.locator('..'), 'Copy').click();
  await expect.poll(clipboard).toBe(command);

  await page.evaluate(() => navigator.clipboard.writeText(''));
  await block.selectText();
  await page.keyboard.press('ControlOrMeta+C');
  await expect.poll(clipboard).toBe(command);
});

test('a bar shows while the next page is on its way, and never outlives the wait', async ({
  page,
}) => {
  await page.request.post(`${site.origin}/api/v1/session/demo`, { data: { role: 'author' } });
  await visit(page, `${site.origin}/clusters`);
  const bar = page.getByRole('progressbar', { name: 'Loading the page' });
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(/\/changes\/.*_rsc/, (route) => released.then(() => route.continue()));

  await link(page, 'Retire w03').click();
  await expect(bar).toBeVisible();
  release();
  await expect(page.getByRole('heading', { name: 'Retire w03' })).toBeVisible();
  await expect(bar).toHaveCount(0);

  await page.goBack();
  for (const name of ['Clusters', 'Quorate']) {
    await link(page, name).click();
    await page.waitForLoadState('networkidle');
    await expect(bar).toHaveCount(0);
  }
});

async function everyPage(page) {
  const list = async (path) =>
    (await (await page.request.get(`${site.origin}/api/v1${path}`)).json()).items;
  const clusters = await list('/clusters');
  const cluster = clusters.find(({ revision }) => revision === 2);
  const troubled = clusters.filter(({ status }) => status.drift || status.state === 'at-risk');
  const tabs = [
    '',
    '/hosts',
    '/evidence',
    '/variables',
    '/inventory',
    '/inventory/2',
    '/inventory/import',
    '/changes',
    '/procedure',
    '/settings',
    '/policy',
  ];
  const [account] = await list('/users');
  const data = { name: 'Unused', url: 'http://127.0.0.1:1' };
  const webhook = await (
    await page.request.post(`${site.origin}/api/v1/webhooks`, { data })
  ).json();
  const oneInEachState = new Map(
    (await list('/changes')).reverse().map(({ id, status }) => [status, `/changes/${id}`]),
  );
  return [
    ...['/sign-in', '/clusters', '/clusters/new', '/changes', '/rules', '/rules/etcd-odd-count'],
    ...['/inbox', '/calendar', '/audit', '/profile', '/forbidden', '/set-password'],
    ...['/accounts', `/accounts/${account.id}`, '/webhooks', `/webhooks/${webhook.id}`],
    ...troubled.map(({ id }) => `/clusters/${id}`),
    ...tabs.map((tab) => `/clusters/${cluster.id}${tab}`),
    ...oneInEachState.values(),
    `${oneInEachState.get('approved')}/run`,
  ];
}

const LOOKS = [
  ['light', 1280],
  ['dark', 390],
] as const;

test('every page passes axe and fits, wide in light and on a phone in dark', async ({ page }) => {
  test.slow();
  await page.request.post(`${site.origin}/api/v1/session/demo`, { data: { role: 'admin' } });
  for (const path of await everyPage(page)) {
    expect.soft((await visit(page, site.origin + path)).status(), path).toBe(200);
    for (const [colorScheme, width] of LOOKS) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 844 });
      expect.soft(await seriousViolations(page), `${path} in ${colorScheme}`).toEqual([]);
      const scrollWidth = await page.evaluate(() => document.documentElement.scrollWidth);
      expect.soft(scrollWidth, path).toBeLessThanOrEqual(width);
    }
  }
});
