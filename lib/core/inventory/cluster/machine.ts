import type { FormerHost, Machine, RunView, Settings } from '../../model';
import { booleanVar, isSetByUser, stringVar } from '../variables/typed';
import { isIpAddress, isLoopback } from './address';

export interface DeclaredAddresses {
  ip: string | undefined;
  accessIp: string | undefined;
}

export function declaredAddresses(view: RunView, host: string): DeclaredAddresses {
  const suffix = booleanVar(view, host, 'ipv4_stack') === false ? '6' : '';
  const read = (name: string): string | undefined => {
    const text = stringVar(view, host, name + suffix);
    return text !== undefined && isIpAddress(text) ? text : undefined;
  };
  return { ip: read('ip'), accessIp: read('access_ip') };
}

export function nodeNameOf(view: RunView, host: string): string {
  const name = 'kube_override_hostname';
  // The default is a template for the host's own name, and not worth evaluating thousands of times.
  const isWorthAsking = view.plain(name) || isSetByUser(view, host, name);
  return (isWorthAsking && stringVar(view, host, name)) || host;
}

export function sshHostOf(view: RunView, host: string): string {
  return stringVar(view, host, 'ansible_ssh_host') ?? stringVar(view, host, 'ansible_host') ?? host;
}

export function describeMachine(view: RunView, settings: Settings, host: string): Machine {
  const text = (name: string): string | undefined => stringVar(view, host, name);
  const sshHost = sshHostOf(view, host);
  const { ip, accessIp } = declaredAddresses(view, host);

  // Without `ip`, Kubespray takes the default route's address. That is usually the one that SSH
  // uses, so we presume it, say so, and let the pre-checks prove it.
  const presumed = isIpAddress(sshHost) && !isLoopback(sshHost) ? sshHost : null;
  // `access_ip` is set where hosts are reached through NAT, and there SSH says nothing of it either.
  const bindAddress = ip ?? (accessIp === undefined ? presumed : null);
  const address = accessIp ?? bindAddress;
  return {
    host,
    nodeName: nodeNameOf(view, host),
    address,
    bindAddress,
    peerAddress: settings.etcdDeployment === 'kubeadm' ? bindAddress : address,
    addressPresumed: ip === undefined && accessIp === undefined && presumed !== null,
    sshHost,
    sshPort: text('ansible_ssh_port') ?? text('ansible_port') ?? '22',
  };
}

/** The machine as the live member list shows it, which outranks what the inventory suggests. */
export function withPeerAddress(machine: Machine, peerAddress: string): Machine {
  return { ...machine, peerAddress, addressPresumed: false };
}

/** A machine that the inventory does not hold. */
export function unlistedMachine(host: string, address: string): Machine {
  return {
    host,
    nodeName: host,
    address,
    bindAddress: address,
    peerAddress: address,
    addressPresumed: false,
    sshHost: address,
    sshPort: '22',
  };
}

export function formerMachine({ host, address, bindAddress }: FormerHost): Machine {
  return { ...unlistedMachine(host, address ?? host), address, bindAddress, peerAddress: address };
}
