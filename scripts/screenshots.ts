// Takes the manual's pictures from the demo, into docs/images. It needs a build, and pdftoppm.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { chromium, type Page } from '@playwright/test';
import { launchOptions } from '@/e2e/support/chromium';
import { serve, temporaryFolder } from '@/test/server/serve';

async function capture(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: `docs/images/${name}.png`, animations: 'disabled' });
}

/** The first page of what the link prints. */
async function capturePaper(page: Page, link: string, name: string): Promise<void> {
  const address = await page.getByRole('link', { name: link }).getAttribute('href');
  await page.goto(address ?? '');
  const input = await page.pdf({ format: 'A4' });
  const options = ['-png', '-r', '90', '-singlefile'];
  execFileSync('pdftoppm', [...options, '-', `docs/images/${name}`], { input });
  await page.goBack();
}

async function captureAll(page: Page): Promise<void> {
  async function open(list: string, name: string, role: string): Promise<void> {
    await page.request.post('/api/v1/session/demo', { data: { role } });
    await page.goto(list);
    const address = await page.getByRole('link', { name, exact: true }).getAttribute('href');
    await page.goto(address ?? '');
    // Next adds this element once the page's scripts have taken over.
    await page.locator('next-route-announcer').waitFor({ state: 'attached' });
  }

  await open('/clusters', 'payments', 'author');
  await capture(page, 'cluster');

  await open('/changes', 'Replace cp3 with cp4', 'reviewer');
  await capture(page, 'review');
  const pictures = page.locator('#pictures');
  await pictures.getByText('The cluster, step by step').click();
  await pictures.getByRole('combobox').selectOption('etcd:cp4');
  await pictures.screenshot({ path: 'docs/images/timeline.png' });
  await capturePaper(page, 'Print runbook', 'runbook-summary');
  await capturePaper(page, 'Print sheet', 'runbook-steps');

  await open('/changes', 'Replace w1 with a larger machine', 'author');
  await page.getByRole('button', { name: 'Start the run' }).click();
  await page.getByRole('heading', { name: /^Steps 1 to/ }).waitFor();
  await capture(page, 'run');

  await open('/changes', 'Add a second control plane', 'author');
  await page.getByRole('button', { name: 'Edit', exact: true }).click();
  await page.getByRole('button', { name: 'Start a new revision' }).click();
  await page.locator('#checks').getByRole('list', { name: 'Findings' }).waitFor();
  await capture(page, 'draft');
}

mkdirSync('docs/images', { recursive: true });
const folder = temporaryFolder();
const server = await serve(['--demo', '--data-dir', folder]);
try {
  const browser = await chromium.launch(launchOptions());
  const viewport = { width: 1280, height: 860 };
  await captureAll(
    await browser.newPage({ baseURL: server.origin, viewport, timezoneId: 'Europe/Berlin' }),
  );
  await browser.close();
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
