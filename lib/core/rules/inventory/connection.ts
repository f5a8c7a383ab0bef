import { isUndefinedVar, stringVar } from '../../inventory';
import type { RunView } from '../../model';

const LOCAL = /^(ansible\.(builtin|legacy)\.)?local$/;

export function connectsLocally(view: RunView, host: string): boolean {
  const connection = stringVar(view, host, 'ansible_connection');
  return connection !== undefined && LOCAL.test(connection);
}

export interface SshEndpoint {
  address: string;
  port: string;
  /** Options such as a jump host, behind which the same address may be another machine. */
  route: string;
}

// The SSH plugin prefers the variable with its own name in it.
export const SSH_ADDRESS = ['ansible_ssh_host', 'ansible_host'];
const PORT = ['ansible_ssh_port', 'ansible_port'];
const OPTIONS = ['ansible_ssh_common_args', 'ansible_ssh_extra_args'];

function firstDefined(
  view: RunView,
  host: string,
  names: readonly string[],
  fallback: string,
): string | undefined {
  for (const name of names) {
    const text = stringVar(view, host, name);
    if (text !== undefined || !isUndefinedVar(view, host, name)) return text;
  }
  return fallback;
}

/** Undefined for a local connection, and where the address cannot be evaluated. */
export function sshEndpoint(view: RunView, host: string): SshEndpoint | undefined {
  const address = firstDefined(view, host, SSH_ADDRESS, host);
  const port = firstDefined(view, host, PORT, '22');
  if (!address || !port || connectsLocally(view, host)) return undefined;
  let route = '';
  for (const name of OPTIONS) {
    const text = stringVar(view, host, name);
    if (text && /proxy|-[JF]/i.test(text)) route = route ? `${route} ${text}` : text;
  }
  return { address, port, route };
}
