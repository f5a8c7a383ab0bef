// Kubespray's own variables, read from a checkout.
import { InputError, type Value, type ValueMap } from '../../model';
import { parseYaml } from '../files/yaml/document';

/** As written, untemplated. */
export interface KubesprayVariables {
  /** What the inventory may override. */
  defaultOf(name: string): Value | undefined;
  /** What only `-e` may override. */
  constantOf(name: string): Value | undefined;
}

/** The roles whose `defaults/main` and `vars/main` decide what is downloaded, weakest first. */
export const DOWNLOAD_ROLES = [
  'kubernetes/preinstall',
  'system_packages',
  'download',
  'kubespray-defaults',
  'kubespray_defaults',
];

export interface RoleFile {
  path: string;
  kind: 'defaults' | 'vars';
  text: string;
}

export function checkoutVariables(folder: string, files: readonly RoleFile[]): KubesprayVariables {
  const tables: Record<RoleFile['kind'], ValueMap> = { defaults: new Map(), vars: new Map() };
  for (const { path, kind, text } of files) {
    const variables = parseYaml(text, path);
    if (variables instanceof Map) variables.forEach((raw, name) => tables[kind].set(name, raw));
  }
  if (!tables.defaults.has('downloads') && !tables.vars.has('downloads')) {
    const cause = 'no role here defines downloads. Name the root of a Kubespray checkout';
    throw new InputError({ file: folder, cause });
  }
  return {
    defaultOf: (name) => tables.defaults.get(name),
    constantOf: (name) => tables.vars.get(name),
  };
}
