import { defineConfig } from '@playwright/test';
import { launchOptions } from './e2e/support/chromium';

export default defineConfig({
  testDir: 'e2e',
  // A test waits for its page about a third of the time, so three keep two cores busy.
  workers: 3,
  forbidOnly: true,
  reporter: 'list',
  // Time limits only stop a hung test; speed is the benchmarks' business.
  timeout: 300_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions: launchOptions(),
    actionTimeout: 30_000,
    navigationTimeout: 60_000,
    timezoneId: 'Europe/Berlin',
    screenshot: 'only-on-failure',
  },
});
