// Each of these goes on with the presumed value where only an encrypted file casts doubt on it.
import { Float, type RunView, type Value } from '../../model';
import { toBoolean } from './jinja/python';

/** Undefined if the variable is undefined or unknown. */
export function valueVar(view: RunView, host: string, name: string): Value | undefined {
  const read = view.plain(name);
  if (read) return read(host);
  const resolution = view.resolve(host, name);
  if (resolution.state === 'known') return resolution.value;
  return resolution.state === 'unknown' ? resolution.presumed : undefined;
}

/** Text, or a number as text. */
export function stringVar(view: RunView, host: string, name: string): string | undefined {
  const value = valueVar(view, host, name);
  if (value === undefined || typeof value === 'string') return value;
  if (value instanceof Float)
    return Number.isInteger(value.value) ? `${value.value}.0` : `${value.value}`;
  return ['number', 'bigint'].includes(typeof value) ? String(value) : undefined;
}

/** As Ansible's `| bool` reads it. */
export function booleanVar(view: RunView, host: string, name: string): boolean | undefined {
  const value = valueVar(view, host, name);
  return value === undefined ? undefined : toBoolean(value);
}

/** Whether the inventory or `-e` visibly sets the variable, whatever its value. */
export function isSetByUser(view: RunView, host: string, name: string): boolean {
  return view
    .assignments(host, name)
    .some(({ source }) => !KUBESPRAY_LAYERS.includes(source.layer));
}

export const KUBESPRAY_LAYERS: readonly string[] = ['role-defaults', 'play-vars', 'role-vars'];

export function isUndefinedVar(view: RunView, host: string, name: string): boolean {
  const read = view.plain(name);
  if (read) return read(host) === undefined;
  const resolution = view.resolve(host, name);
  return (
    resolution.state === 'undefined' ||
    (resolution.state === 'unknown' && !!resolution.presumedUndefined)
  );
}

/** The variable that gives the host its address in the cluster, if the inventory has one. */
export function nodeAddressVariable(view: RunView, host: string): string | undefined {
  // Releases that have no default for ipv4_stack do not read it.
  const isIpv6Only =
    booleanVar(view, host, 'ipv4_stack') === false &&
    view.assignments(host, 'ipv4_stack')[0]?.source.layer === 'role-defaults';
  const names = isIpv6Only ? ['access_ip6', 'ip6'] : ['access_ip', 'ip'];
  return names.find((name) => !isUndefinedVar(view, host, name));
}

/** Where other nodes reach the host. Undefined where only its facts would tell. */
export function nodeAddress(view: RunView, host: string): string | undefined {
  const name = nodeAddressVariable(view, host);
  return (name && stringVar(view, host, name)) || undefined;
}
