// No container is run: these read the two files.
import { readFileSync } from 'node:fs';
import { afterEach, expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { isExpectedHost } from './known-hosts';

const read = (file: string): string => readFileSync(file, 'utf8');
const lastStage = read('Dockerfile')
  .split(/^FROM /m)
  .at(-1);
const imageVariables = Object.fromEntries(
  /^ENV (.*)/m
    .exec(lastStage)[1]
    .split(' ')
    .map((pair) => pair.split('=')),
);

afterEach(() => vi.unstubAllEnvs());

it('has Compose pass on every variable that the server reads', () => {
  const source = read('lib/server/settings.ts') + read('lib/server/launcher/environment.ts');
  const setByLauncher = ['QUORATE_DEMO', 'QUORATE_DIST', 'QUORATE_OFF_LOOPBACK'];
  const wanted = source.match(/QUORATE_[A-Z_]+/g).filter((name) => !setByLauncher.includes(name));
  const passed = Object.keys(parse(read('compose.yaml')).services.quorate.environment);
  expect(wanted).toContain('QUORATE_OIDC_CLIENT_SECRET');
  expect([...wanted, 'HTTPS_PROXY', 'NO_PROXY'].filter((name) => !passed.includes(name))).toEqual(
    [],
  );
});

it('works in the volume, so that a backup can be written and is kept', () => {
  expect(/^WORKDIR (.*)/m.exec(lastStage)[1]).toBe(imageVariables.QUORATE_DATA_DIR);
});

it.each([
  ['localhost:3000', true],
  ['127.0.0.1:3000', true],
  ['192.0.2.7:3000', true],
  ['[2001:db8::7]:3000', true],
  ['Quorate.example.com', true],
  ['example.net:3000', false],
  ['127.0.0.1.example.net', false],
  [undefined, false],
])('answers to the host name %s in the image: %s', (header, isAnswered) => {
  for (const [name, value] of Object.entries<string>(imageVariables)) vi.stubEnv(name, value);
  vi.stubEnv('QUORATE_URL', 'https://quorate.example.com');
  expect(isExpectedHost(header, imageVariables.QUORATE_HOST)).toBe(isAnswered);
});
