import type { Inventory } from '../../model/inventory';

const ADDRESS_SETTING = /\s(ansible_host|ansible_ssh_host|ip)=["']?([\w.:-]+)["']?(?=\s|$)/g;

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
  const text =
    format === 'ini' ? source.files.find(({ path }) => path === source.hostsFile)?.text : '';
  return (text ?? '').split('\n').flatMap((whole, index): Relisting[] => {
    const line = whole.split('#')[0]!;
    const host = hosts.get(/\S+/.exec(line)?.[0] ?? '');
    for (const [, name, value] of host ? line.matchAll(ADDRESS_SETTING) : []) {
      const winner = host?.vars.get(name!);
      if (host && winner?.at.line && winner.at.line > index + 1 && winner.value !== value) {
        return [{ host: host.name, lines: [index + 1, winner.at.line] }];
      }
    }
    return [];
  });
}
