// A file's URL and checksum.
import type { ValueMap } from '../../model';
import { isSecretName, MASK } from '../secrets/names';
import { maskText } from '../secrets/text';
import { Unknown } from '../variables/jinja/operand';
import { isTruthy, toText } from '../variables/jinja/python';
import type { HostVariables } from './host-variables';
import { checksumSchema, webUrlSchema, type ListedFile } from './list-format';

/** The variables that nearly every file's URL starts with, and their defaults' servers. */
export const FILE_ROOTS = new Map([
  ['github_url', 'github.com'],
  ['dl_k8s_io_url', 'dl.k8s.io'],
  ['storage_googleapis_url', 'storage.googleapis.com'],
  ['get_helm_url', 'get.helm.sh'],
]);

function isSecretParameter(parameter: string): boolean {
  const [name = ''] = parameter.split('=');
  return parameter.includes(MASK) || isSecretName(name) || /^(sig|key)$|signature/i.test(name);
}

export function withoutLogin(url: string): string {
  const bare = url.replace(/^(\w+:\/\/)[^/]*@/, '$1');
  const [path, query] = bare.split('?');
  return query?.split('&').some(isSecretParameter) ? path! : bare;
}

export function fileOf(host: HostVariables, definition: ValueMap): ListedFile {
  const written = host.text(definition.get('url') ?? null).trim();
  const bare = withoutLogin(written);
  const url = host.setting.showsSecrets && !written.includes(MASK) ? written : bare;
  if (bare.includes(MASK) || (!host.setting.showsSecrets && maskText(bare) !== bare))
    throw new Unknown('its URL holds a secret');
  if (!webUrlSchema.safeParse(url).success) throw new Unknown('its URL is no HTTP URL');
  return {
    url,
    needsLogin: bare !== written || definition.has('username') || undefined,
    insecure: !host.holds('{{ download_validate_certs | default(true) | bool }}') || undefined,
  };
}

/** Null where Kubespray checks none. Some releases write the hex digits alone, as `sha256`. */
export function checksumOf(host: HostVariables, definition: ValueMap): string | null {
  const value = host.evaluate(definition.get('checksum') ?? definition.get('sha256') ?? null);
  if (!isTruthy(value)) return null;
  const text = toText(value).trim();
  const { data } = checksumSchema.safeParse(text.includes(':') ? text : `sha256:${text}`);
  if (data === undefined) throw new Unknown('what is given is no checksum');
  return data;
}

/** The variable to set for this file alone, if setting the roots would not move it. */
export function ownVariableOf(host: HostVariables, definition: ValueMap): string | undefined {
  const variable = /^\{\{ *(\w+) *\}\}$/.exec(String(definition.get('url')))?.[1];
  if (!variable) return undefined;
  const root = /^\{\{ *(\w+) *\}\}/.exec(String(host.raw(variable)))?.[1] ?? '';
  return FILE_ROOTS.has(root) && !host.isSetByUser(variable) ? undefined : variable;
}
