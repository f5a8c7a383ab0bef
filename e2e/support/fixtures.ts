import { readFileSync, rmSync } from 'node:fs';
import { test as base, expect, type Page } from '@playwright/test';
import { Client, accountOf } from '../../test/server/client';
import { serve, temporaryFolder } from '../../test/server/serve';

export { expect };

/** A real server with a data folder of its own. */
export async function installation(args: string[] = []) {
  const folder = temporaryFolder();
  const start = (...more: string[]) => serve(['--data-dir', folder, ...args, ...more]);
  let server = await start();
  const { origin, port } = server;
  return {
    origin,
    kill: () => server.stop('SIGKILL'),
    async restart() {
      server = await start('--port', port);
    },
    async remove() {
      await server.stop();
      rmSync(folder, { recursive: true });
    },
  };
}

/** Any test fails on an uncaught error in its page, which includes a failed hydration. */
export const strictTest = base.extend({
  async page({ page }, provide) {
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await provide(page);
    expect(errors).toEqual([]);
  },
});

export async function signInWith(page: Page, client: Client) {
  const [name, value] = client.cookie.split('=');
  await page.context().addCookies([{ name, value, url: client.origin }]);
}

/** Tests that share one server. `page` is signed in as its author, and `author` calls the API. */
export const test = strictTest.extend<object, { site; admin: Client; author: Client }>({
  site: [
    async ({}, provide) => {
      const site = await installation();
      await provide(site);
      await site.remove();
    },
    { scope: 'worker' },
  ],
  admin: [
    async ({ site }, provide) => {
      const admin = new Client(site.origin);
      await admin.ok('POST', '/setup', accountOf('admin'));
      await provide(admin);
    },
    { scope: 'worker' },
  ],
  author: [
    async ({ admin }, provide) => provide(await admin.addUser('author')),
    { scope: 'worker' },
  ],
  baseURL: ({ site }, provide) => provide(site.origin),
  async page({ page, author }, provide) {
    await signInWith(page, author);
    await provide(page);
  },
});

export const button = (scope, name: string | RegExp) =>
  scope.getByRole('button', { name, exact: true });
export const link = (scope, name: string | RegExp) =>
  scope.getByRole('link', { name, exact: true });
export const field = (scope, label: string) => scope.getByLabel(label, { exact: true });
export const findings = (page: Page) => page.getByRole('list', { name: 'Findings' });
export const steps = (page: Page) =>
  page.getByRole('list', { name: 'Steps', exact: true }).locator('> li');

export async function fill(scope, values: Record<string, string>) {
  for (const [label, value] of Object.entries(values)) await field(scope, label).fill(value);
}

/** Waits until the page's scripts have taken over, so that nothing is typed into bare HTML. */
export async function visit(page: Page, url: string) {
  const response = await page.goto(url, { waitUntil: 'networkidle' });
  await page.locator('next-route-announcer').waitFor({ state: 'attached' });
  return response;
}

/** Waits until the findings on screen are those of the draft on screen. */
export async function checked(page: Page) {
  await expect(page.locator('#checks [aria-busy]')).toHaveAttribute('aria-busy', 'false');
}

export async function download(page: Page, trigger): Promise<Buffer> {
  const [file] = await Promise.all([page.waitForEvent('download'), trigger.click()]);
  return readFileSync(await file.path());
}
