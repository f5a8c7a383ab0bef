import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { StartupError } from '../errors';
import { LOG_LEVELS } from '../log';
import { keptSecret } from './data-folder';
import { isLoopback, type ServeOptions } from './options';

// This file runs as part of a bundle in dist/.
export const PROJECT_ROOT = fileURLToPath(new URL('..', import.meta.url));
const SHORTEST_SECRET = 32;

const isWebAddress = (text: string): boolean => /^https?:\/\//.test(text) && URL.canParse(text);

function checkSignOn(): void {
  const { QUORATE_OIDC_ISSUER: issuer, QUORATE_OIDC_CLIENT_ID: clientId } = process.env;
  if (!issuer && !clientId) return;
  if (!issuer || !clientId) {
    throw new StartupError(
      'Single sign-on needs both QUORATE_OIDC_ISSUER and QUORATE_OIDC_CLIENT_ID.',
    );
  }
  const url = isWebAddress(issuer) ? new URL(issuer) : null;
  if (
    !url ||
    !(url.protocol === 'https:' || isLoopback(url.hostname)) ||
    issuer.includes('/.well-known/')
  ) {
    throw new StartupError(
      'QUORATE_OIDC_ISSUER must be an https address without /.well-known/…, such as https://id.example.com/realms/operations.',
    );
  }
}

export function checkSettings(): void {
  const { QUORATE_URL: url, QUORATE_LOG_LEVEL: level } = process.env;
  if (url && !isWebAddress(url)) {
    throw new StartupError('QUORATE_URL must be an address such as https://quorate.example.com.');
  }
  if (level && !LOG_LEVELS.includes(level)) {
    throw new StartupError(`QUORATE_LOG_LEVEL must be one of ${LOG_LEVELS.join(', ')}.`);
  }
  checkSignOn();
}

export function configure({ demo, dev, dataDir, host }: ServeOptions): void {
  if (!dev && !existsSync(join(PROJECT_ROOT, '.next/BUILD_ID'))) {
    throw new StartupError('The dashboard is not built yet. Run: npm ci && npm run build');
  }
  if (demo) {
    // The demo never touches a real installation's database.
    for (const name of ['DATABASE_URL', 'QUORATE_SECRET', 'QUORATE_URL']) delete process.env[name];
  }
  checkSettings();
  const secret = process.env.QUORATE_SECRET || keptSecret(dataDir, 'secret');
  if (secret.length < SHORTEST_SECRET) {
    throw new StartupError(`The server's secret must have ${SHORTEST_SECRET} characters or more.`);
  }
  Object.assign(process.env, {
    QUORATE_SECRET: secret,
    QUORATE_DEMO: demo ? '1' : '',
    QUORATE_OFF_LOOPBACK: isLoopback(host) ? '' : '1',
    QUORATE_DIST: join(PROJECT_ROOT, 'dist'),
    NODE_ENV: dev ? 'development' : 'production',
    NEXT_TELEMETRY_DISABLED: '1',
  });
}
