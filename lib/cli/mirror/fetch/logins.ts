// Logins, from where docker, podman, skopeo and curl keep them.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { decodedPath, readJsonAs } from '@/lib/core/inventory';
import { readText } from '../folder';
import { FetchError } from './http';

export interface Login {
  username: string;
  password: string;
}

/** Docker's user name for a login whose password is a token to refresh with. */
export const IDENTITY_TOKEN = '<token>';

export function basicAuthorization({ username, password }: Login): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}

const text = z.string().optional();
const authFileSchema = z.object({
  auths: z
    .record(
      z.string(),
      z.object({ auth: text, username: text, password: text, identitytoken: text }),
    )
    .default({}),
  credHelpers: z.record(z.string(), z.string()).default({}),
  credsStore: text,
});

function authFiles(): string[] {
  const { REGISTRY_AUTH_FILE, XDG_RUNTIME_DIR, XDG_CONFIG_HOME, DOCKER_CONFIG } = process.env;
  const files = [
    REGISTRY_AUTH_FILE,
    XDG_RUNTIME_DIR && join(XDG_RUNTIME_DIR, 'containers/auth.json'),
    join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'containers/auth.json'),
    join(DOCKER_CONFIG || join(homedir(), '.docker'), 'config.json'),
  ];
  return files.flatMap((file) => (file && existsSync(file) ? [file] : []));
}

/** Docker writes some keys as URLs, and has names of its own for Docker Hub. */
function serverOf(key: string): string {
  const server = key.includes('://') ? key.split('/')[2]! : key;
  return server.replace(/^(index|registry-1)\.docker\.io/, 'docker.io');
}

function askHelper(helper: string, server: string): Login | undefined {
  const program = `docker-credential-${helper}`;
  const input = server === 'docker.io' ? 'https://index.docker.io/v1/' : server;
  const { status, stdout, error } = spawnSync(program, ['get'], { input, encoding: 'utf8' });
  // Without the helper, a public image can still be pulled.
  if (error || status !== 0) return undefined;
  const schema = z.object({ Username: z.string(), Secret: z.string() });
  const { Username, Secret } = readJsonAs(schema, stdout, program);
  return { username: Username, password: Secret };
}

function loginIn(file: string, server: string, repository: string): Login | undefined {
  const { auths, credHelpers, credsStore } = readJsonAs(authFileSchema, readText(file), file);
  const [, helper] = Object.entries(credHelpers).find(([key]) => serverOf(key) === server) ?? [];
  if (helper) return askHelper(helper, server);
  const [key] = Object.keys(auths)
    .filter((one) => `${server}/${repository}/`.startsWith(`${serverOf(one)}/`))
    .sort((a, b) => serverOf(b).length - serverOf(a).length);
  const { auth, username, password, identitytoken } = auths[key ?? ''] ?? {};
  if (identitytoken) return { username: IDENTITY_TOKEN, password: identitytoken };
  if (username && password) return { username, password };
  if (!auth) return credsStore ? askHelper(credsStore, server) : undefined;
  const [name, ...rest] = Buffer.from(auth, 'base64').toString().split(':');
  return { username: name!, password: rest.join(':') };
}

export function registryLogin(server: string, repository: string): Login | undefined {
  for (const file of authFiles()) {
    const login = loginIn(file, serverOf(server), repository);
    if (login) return login;
  }
  return undefined;
}

function netrcLogin(hostname: string): Login | undefined {
  const file = process.env.NETRC || join(homedir(), '.netrc');
  if (!existsSync(file)) return undefined;
  const words = [...readText(file).matchAll(/^\s*#.*|"([^"]*)"|(\S+)/gm)].flatMap(
    ([, quoted, bare]) => quoted ?? bare ?? [],
  );
  const machines = new Map<string, Map<string, string>>();
  let fields = new Map<string, string>();
  for (let keyword; (keyword = words.shift()) !== undefined;) {
    if (keyword === 'machine' || keyword === 'default') fields = new Map();
    if (keyword === 'machine') machines.set(words.shift() ?? '', fields);
    else if (keyword !== 'default') fields.set(keyword, words.shift() ?? '');
  }
  const found = machines.get(hostname);
  return found && { username: found.get('login') ?? '', password: found.get('password') ?? '' };
}

/** The header for a file's server: from the URL itself, or else from `~/.netrc`. */
export function fileAuthorization(url: string): string | undefined {
  const { username, password, hostname } = new URL(url);
  const [name, secret] = [username, password].map(decodedPath);
  if (name === undefined || secret === undefined)
    throw new FetchError('the login in its URL is not percent-encoded');
  const login = name ? { username: name, password: secret } : netrcLogin(hostname);
  return login && basicAuthorization(login);
}
