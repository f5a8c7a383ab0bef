import { EnvHttpProxyAgent, setGlobalDispatcher } from 'undici';
import { StartupError } from './errors';

/**
 * Makes `fetch` follow HTTPS_PROXY, HTTP_PROXY and NO_PROXY. It is set for the whole process,
 * because the sign-on libraries call the global `fetch` themselves.
 */
export function followProxyVariables(): void {
  try {
    // Plain HTTP is forwarded, as curl does it: most proxies refuse a tunnel to port 80.
    setGlobalDispatcher(new EnvHttpProxyAgent({ proxyTunnel: false }));
  } catch {
    // The address is not quoted, as it may hold a password.
    throw new StartupError(
      'HTTPS_PROXY and HTTP_PROXY must be addresses such as http://proxy.example.com:3128.',
    );
  }
}
