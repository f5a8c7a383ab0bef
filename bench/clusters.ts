// The inventories and changes that the benchmarks plan against.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export type Format = 'ini' | 'yaml';

export const TAG = 'v2.30.0';
const CONTROL_PLANES = ['cp1', 'cp2', 'cp3'];
const GROUP_VARIABLES = 100;

/** From 198.18.0.0/15, which is set aside for benchmarks. */
export const addressOf = (index: number): string =>
  `198.${18 + (index >> 16)}.${(index >> 8) & 255}.${index & 255}`;

const connection = (index: number): Record<string, string> => ({
  ansible_host: addressOf(index),
  ip: addressOf(index),
});

export interface Host {
  name: string;
  address: string;
}

export function hostsOf(count: number): Host[] {
  return Array.from({ length: count }, (_, index) => ({
    name: CONTROL_PLANES[index] ?? `w${String(index).padStart(5, '0')}`,
    address: addressOf(index + 1),
  }));
}

function ini(hosts: Host[]): string[] {
  return [
    '[all]',
    ...hosts.map(({ name, address }) => `${name} ansible_host=${address} ip=${address}`),
    ...['kube_control_plane', 'etcd'].flatMap((group) => ['', `[${group}]`, ...CONTROL_PLANES]),
    ...['', '[kube_node]', ...hosts.slice(CONTROL_PLANES.length).map(({ name }) => name)],
    ...['', '[k8s_cluster:children]', 'kube_control_plane', 'kube_node'],
  ];
}

function yaml(hosts: Host[]): string[] {
  const group = (name: string, members: string[]): string[] => [
    `    ${name}:`,
    '      hosts:',
    ...members.map((member) => `        ${member}:`),
  ];
  return [
    ...['all:', '  hosts:'],
    ...hosts.flatMap(({ name, address }) => [
      `    ${name}:`,
      `      ansible_host: ${address}`,
      `      ip: ${address}`,
    ]),
    '  children:',
    ...group('kube_control_plane', CONTROL_PLANES),
    ...group('etcd', CONTROL_PLANES),
    ...group(
      'kube_node',
      hosts.slice(CONTROL_PLANES.length).map(({ name }) => name),
    ),
    ...['    k8s_cluster:', '      children:', '        kube_control_plane:', '        kube_node:'],
  ];
}

function groupVariables(): string[] {
  const settings = ['kube_version: 1.34.3', 'kube_pods_subnet: 100.64.0.0/10'];
  const shapes = ['some text', '42', 'true', '"{{ kube_version }}"', '[one, two]'];
  const others = Array.from(
    { length: GROUP_VARIABLES - settings.length },
    (_, index) => `site_setting_${index}: ${shapes[index % shapes.length]}`,
  );
  return [...settings, ...others];
}

export const hostsFileName = (format: Format): string => `hosts.${format}`;

export function inventoryFiles(
  hostCount: number,
  format: Format,
  variablesFile = 'group_vars/all.yml',
): Record<string, string> {
  const lines = (format === 'ini' ? ini : yaml)(hostsOf(hostCount));
  return {
    [hostsFileName(format)]: `${lines.join('\n')}\n`,
    [variablesFile]: `${groupVariables().join('\n')}\n`,
  };
}

export const FIRST_FREE_ADDRESS = 70_000;

export const REPLACE_CONTROL_PLANE = {
  title: 'Replace cp3',
  operations: [{ replace: { host: 'cp3', with: 'cp4', vars: connection(FIRST_FREE_ADDRESS) } }],
};

export function addWorkers(count: number): { title: string; operations: object[] } {
  const operations = Array.from({ length: count }, (_, index) => ({
    add: { host: `new${index}`, roles: ['worker'], vars: connection(FIRST_FREE_ADDRESS + index) },
  }));
  return { title: `Add ${count} workers`, operations };
}

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}
