const PASSWORD = 'a long test password';

type Send = (request: Request) => Promise<Response>;

/** One person's API client, with their cookie. `send` is `fetch`, or the dispatcher itself. */
export class Client {
  cookie = '';
  token = '';

  constructor(
    readonly origin: string,
    private readonly send: Send = fetch,
  ) {}

  /** A Buffer is sent as it is; name its content-type in `headers`. */
  async call(method: string, path: string, body?: unknown, headers = {}) {
    const response = await this.send(
      new Request(`${this.origin}/api/v1${path}`, {
        method,
        headers: {
          'content-type': 'application/json',
          ...(this.token ? { authorization: `Bearer ${this.token}` } : { cookie: this.cookie }),
          ...headers,
        },
        body: body instanceof Uint8Array ? new Uint8Array(body) : JSON.stringify(body),
      }),
    );
    const cookies = response.headers.getSetCookie().map((cookie) => cookie.split(';')[0]);
    if (cookies.length > 0) this.cookie = cookies.join('; ');

    const bytes = Buffer.from(await response.arrayBuffer());
    const text = bytes.toString();
    const json = response.headers.get('content-type')?.startsWith('application/json')
      ? JSON.parse(text)
      : null;
    const codes = json?.error?.problems.map(({ code }) => code);
    return { status: response.status, headers: response.headers, bytes, text, json, codes };
  }

  /** The reply of a call that has to succeed. */
  async ok(method: string, path: string, body?: unknown) {
    const { status, text, json } = await this.call(method, path, body);
    if (status >= 300) throw new Error(`${method} ${path} gave ${status}: ${text}`);
    return json ?? text;
  }

  /** Creates an account as this admin, and signs in to it. */
  async addUser(role: string | null, name = role, grants = []): Promise<Client> {
    await this.ok('POST', '/users', { ...accountOf(name), role, grants });
    const client = new Client(this.origin, this.send);
    await client.ok('POST', '/session', credentialsOf(name));
    return client;
  }

  /** A client that holds a new token of this account's. */
  async withToken(scopes: string[], clusterId = null): Promise<Client> {
    const client = new Client(this.origin, this.send);
    client.token = (await this.ok('POST', '/tokens', { name: 'Test', scopes, clusterId })).token;
    return client;
  }
}

export const credentialsOf = (name: string) => ({
  email: `${name}@example.com`,
  password: PASSWORD,
});
export const accountOf = (name: string) => ({ name: `Test ${name}`, ...credentialsOf(name) });
