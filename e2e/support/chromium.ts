import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type LaunchOptions } from '@playwright/test';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const ON_MACOS = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

/** The machine's own Chromium; Playwright's copy is used only if it is already there. */
export function launchOptions(): LaunchOptions {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath =
    process.env.CHROMIUM ?? [...onPath, ON_MACOS, chromium.executablePath()].find(existsSync);
  if (!executablePath) {
    throw new Error(
      'The browser tests need Chromium. Install it (Debian: apt-get install chromium), or set CHROMIUM to its path.',
    );
  }
  return { executablePath, args: ['--disable-quic'] };
}
