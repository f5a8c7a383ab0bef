import type { Cluster } from '../model/cluster';
import { stringVar } from '../variables';

/** Kubespray reaches hosts through `bastion` by a role default, which plain `ansible` never loads. */
export function bastionOptions({ inventory, view }: Cluster): string[] {
  if (!inventory.hosts.has('bastion')) return [];
  const read = (name: string): string | undefined => stringVar(view, 'bastion', name);
  const user = read('ansible_user');
  const port = read('ansible_port');
  const address = read('ansible_host') ?? 'bastion';
  const jump = [
    user ? `${user}@` : '',
    address.includes(':') ? `[${address}]` : address,
    port ? `:${port}` : '',
  ].join('');
  return /^\w[\w@.:[\]-]*$|^\[[\w:.\]]+$/.test(jump)
    ? [`--ssh-common-args=-o ProxyJump=${jump}`]
    : [];
}
