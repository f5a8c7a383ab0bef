import type { RunView } from '../../model/variables';
import { isUndefinedVar, stringVar } from '../../variables';

export function connectsLocally(view: RunView, host: string): boolean {
  return /^(ansible\.(builtin|legacy)\.)?local$/.test(
    stringVar(view, host, 'ansible_connection') ?? '',
  );
}

export interface SshEndpoint {
  address: string;
  port: string;
  /** Options such as a jump host, behind which the same address may be another machine. */
  route: string;
}

/** Undefined for a local connection, and where the address cannot be evaluated. */
export function sshEndpoint(view: RunView, host: string): SshEndpoint | undefined {
  // The SSH plugin prefers the variable with its own name in it.
  const setting = (name: string, fallback: string): string | undefined => {
    const used = [`ansible_ssh_${name}`, `ansible_${name}`].find(
      (each) => !isUndefinedVar(view, host, each),
    );
    return used ? stringVar(view, host, used) : fallback;
  };
  const [address, port] = [setting('host', host), setting('port', '22')];
  if (!address || !port || connectsLocally(view, host)) return undefined;
  const options = ['ansible_ssh_common_args', 'ansible_ssh_extra_args'].map(
    (name) => stringVar(view, host, name) ?? '',
  );
  return { address, port, route: options.filter((text) => /proxy|-[JF]/i.test(text)).join(' ') };
}
