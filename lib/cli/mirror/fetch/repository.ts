// The client's side of the OCI distribution spec, for one repository.
import * as z from 'zod';
import { isIpAddress, isLoopback, type ImageName } from '@/lib/core/inventory';
import { documentOf, FetchError, send, type Ask, type Reply } from './http';
import { basicAuthorization, IDENTITY_TOKEN, registryLogin } from './logins';

export function parsedAs<Value>(schema: z.ZodType<Value>, bytes: Buffer, what: string): Value {
  try {
    return schema.parse(JSON.parse(bytes.toString()));
  } catch {
    throw new FetchError(`the server’s answer is not ${what}`);
  }
}

/** A registry on loopback is plain HTTP, as it is for Docker. */
export function endpointOf({ registry, repository }: ImageName): string {
  const hostname = new URL(`https://${registry}`).hostname.replace(/^\[|\]$/g, '');
  const isLocal = hostname === 'localhost' || (isIpAddress(hostname) && isLoopback(hostname));
  const server = registry === 'docker.io' ? 'registry-1.docker.io' : registry;
  return `${isLocal ? 'http' : 'https'}://${server}/v2/${repository}`;
}

const tokenSchema = z.object({ token: z.string().optional(), access_token: z.string().optional() });

export class Repository {
  private authorization: string | undefined;

  /** `endpoint` ends in the repository's name. */
  constructor(
    readonly endpoint: string,
    private readonly insecure = false,
  ) {}

  /** Logs in when it is asked to, also when a token has run out. */
  async send(path: string, ask: Ask = {}): Promise<Reply> {
    const attempt = (): Promise<Reply> =>
      send(`${this.endpoint}/${path}`, {
        ...ask,
        headers: { ...ask.headers, authorization: this.authorization },
        insecure: this.insecure,
      });
    const reply = await attempt();
    if (reply.statusCode !== 401) return reply;
    await reply.body.dump();
    this.authorization = await this.answer(String(reply.headers['www-authenticate']));
    return attempt();
  }

  private async answer(challenge: string): Promise<string | undefined> {
    const { host, pathname, protocol } = new URL(this.endpoint);
    const repository = pathname.replace(/^.*?\/v2\//, '');
    const login = registryLogin(host, repository);
    if (!/\bbearer /i.test(challenge)) return login && basicAuthorization(login);

    const field = (name: string): string | undefined =>
      new RegExp(`\\b${name}="([^"]*)"`, 'i').exec(challenge)?.[1];
    const realm = field('realm') ?? '';
    if (!/^https?:/.test(realm) || !URL.canParse(realm))
      throw new FetchError('the registry names no server for its tokens');
    const url = new URL(realm);
    if (login && protocol === 'https:' && url.protocol !== 'https:')
      throw new FetchError('the registry asks for the login over plain HTTP');
    url.searchParams.set('scope', field('scope') ?? `repository:${repository}:pull`);
    if (field('service')) url.searchParams.set('service', field('service')!);

    let ask: Ask = { headers: { authorization: login && basicAuthorization(login) } };
    if (login?.username === IDENTITY_TOKEN) {
      const grant = {
        grant_type: 'refresh_token',
        refresh_token: login.password,
        client_id: 'quorate',
      };
      const body = new URLSearchParams([...url.searchParams, ...Object.entries(grant)]).toString();
      ask = {
        method: 'POST',
        headers: { 'content-type': 'application/x-www-form-urlencoded' },
        body,
      };
    }
    const reply = await send(url.href, { ...ask, insecure: this.insecure });
    const { token, access_token } = parsedAs(tokenSchema, await documentOf(reply), 'a token');
    return `Bearer ${token || access_token}`;
  }
}
