import { hostsFileOf, keyText, readHostsFile, sameValue } from '../../inventory';
import type { Inventory } from '../../model';

const ADDRESS_SETTINGS = ['ansible_host', 'ansible_ssh_host', 'ip'];
const ADDRESS = /^[\w.:-]+$/;

export interface Relisting {
  host: string;
  /** The line whose address is lost, and the line that wins. */
  lines: [number, number];
}

/**
 * Names that an INI file lists twice with different addresses. Ansible merges the lines into one
 * host in silence, so only the text shows that two machines were meant.
 */
export function relistedHosts({ format, source, hosts }: Inventory): Relisting[] {
  if (format !== 'ini') return [];
  const { outline } = readHostsFile(hostsFileOf(source));
  const found: Relisting[] = [];
  for (const { pattern, vars } of outline.listings) {
    const host = vars.size > 0 ? hosts.get(pattern) : undefined;
    // A host that one line alone gives variables has that line's table.
    if (!host || host.vars === vars) continue;
    for (const [name, { value, at }] of vars) {
      const winner = host.vars.get(name);
      if (!ADDRESS_SETTINGS.includes(name) || !winner || sameValue(winner.value, value)) continue;
      if (!ADDRESS.test(keyText(value) ?? '')) continue;
      found.push({ host: host.name, lines: [at.line!, winner.at.line!] });
      break;
    }
  }
  return found;
}
