import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type LaunchOptions } from '@playwright/test';

// The headless shell needs a quarter less of the processor than the whole browser.
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
const ON_MACOS = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

export const NO_CHROMIUM =
  'The browser tests need Chromium. Install it (Debian: apt-get install chromium), or set CHROMIUM to its path.';

/** The machine's own Chromium comes before Playwright's copy. */
export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM ?? [...onPath, ON_MACOS, chromium.executablePath()].find(existsSync);
}

export function launchOptions(): LaunchOptions {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(NO_CHROMIUM);
  return { executablePath, args: ['--disable-quic'] };
}
