// Takes the manual's pictures from the demo, into docs/images. It needs a build, and pdftoppm.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { chromium, type Page } from '@playwright/test';
import { launchOptions } from '@/e2e/support/chromium';
import { pagesOf } from '@/e2e/support/pdf';
import { serve, temporaryFolder } from '@/test/server/serve';

async function capture(page: Page, name: string): Promise<void> {
  await page.screenshot({ path: `docs/images/${name}.png`, animations: 'disabled' });
}

async function captureRunbook(page: Page): Promise<void> {
  const address = await page.getByRole('link', { name: 'Print runbook' }).getAttribute('href');
  await page.goto(address ?? '');
  const pdf = await page.pdf({ format: 'A4' });
  const steps = pagesOf(pdf).findIndex((text) => text.includes('POINT OF NO RETURN')) + 1;
  for (const [name, number] of Object.entries({ summary: 1, steps })) {
    const options = ['-png', '-r', '90', '-singlefile', '-f', String(number)];
    execFileSync('pdftoppm', [...options, '-', `docs/images/runbook-${name}`], { input: pdf });
  }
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
  const pictures = page.locator('section', { hasText: 'The cluster, step by step' }).last();
  await pictures.getByRole('combobox').selectOption('etcd:cp4');
  await pictures.screenshot({ path: 'docs/images/timeline.png' });
  await captureRunbook(page);

  await open('/changes', 'Replace w1 with a larger machine', 'author');
  await page.getByRole('button', { name: 'Start the run' }).click();
  await page.getByLabel('Output', { exact: true }).fill('version: 2.29.1');
  await page.getByRole('button', { name: 'Check the output' }).click();
  await page.getByRole('heading', { name: /^Step 2 of/ }).waitFor();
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
