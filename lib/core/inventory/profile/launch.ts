// How Ansible is called under a profile. With none, nothing is added to a command.
import type { Cluster, Controller, ExtraVarsFile, Inventory, Playbook, Profile } from '../../model';
import { bastionOptions, jumpOptions } from '../cluster/bastion';
import { PLAYBOOK_FILE } from '../cluster/playbooks';
import { baseName, folderOf } from '../files/paths';
import { sha256Hex } from '../files/sha256';
import { variablesSetIn } from '../variables/plain';
import { stringVar } from '../variables/typed';
import { otherSources } from './ansible-config';
import { CONTAINER_INVENTORY, containerLauncher, wrapperInContainer } from './container';
import { isOutside, joinPath } from './paths';

export const COLLECTION = 'kubernetes_sigs.kubespray';
const KEY_VARIABLES = ['ansible_ssh_private_key_file', 'ansible_private_key_file'];

/** An `-e` file's path from the folder in which commands are run. */
export function givenPath(file: ExtraVarsFile, inventoryPath: string): string {
  return file.isFromHostsFolder ? joinPath(folderOf(inventoryPath), file.entry) : file.entry;
}

/** Host names repeat from cluster to cluster, so each has a cache of its own. */
const cacheName = (inventoryPath: string): string =>
  `kubespray-facts-${sha256Hex(inventoryPath).slice(0, 8)}`;

const factCacheIn = (folder: string): string[] => [
  'ANSIBLE_CACHE_PLUGIN=jsonfile',
  `ANSIBLE_CACHE_PLUGIN_CONNECTION=${folder}`,
  'ANSIBLE_CACHE_PLUGIN_TIMEOUT=86400',
];

/** The key files that the profile and the inventory name. */
export function keyFiles({ inventory, view, hosts }: Cluster): string[] {
  const names = KEY_VARIABLES.filter((name) => variablesSetIn(inventory).has(name));
  const own = names.flatMap((name) => hosts.map((host) => stringVar(view, host, name)));
  return [...new Set([inventory.profile?.privateKey, ...own])].flatMap((path) => path || []);
}

function inContainer(cluster: Cluster, profile: Profile, inventoryPath: string): string[] {
  const { extraVarFiles = [], config } = cluster.inventory;
  const outside = extraVarFiles.filter(({ path }) => isOutside(path));
  return containerLauncher(profile, {
    inventoryFolder: folderOf(inventoryPath).replace(/(?<=.)\/$/, ''),
    files: [
      ...keyFiles(cluster),
      ...(profile.vaultPasswordFile ? [profile.vaultPasswordFile] : []),
      ...(profile.vaultId ?? []).map((id) => id.replace(/^[^@/]*@/, '')),
      ...outside.map((file) => givenPath(file, inventoryPath)),
      ...otherSources(config),
    ],
    factsVolume: cacheName(inventoryPath),
    // The repository's ansible.cfg may or may not be the one in the image.
    environment: [
      ...(config ? factCacheIn('/tmp') : []),
      ...(config?.mergesHashes ? ['ANSIBLE_HASH_BEHAVIOUR=merge'] : []),
    ],
  });
}

/** Whether facts last from one command to the next with no help. A collection brings no ansible.cfg. */
export function keepsFacts({ config }: Inventory, isCollection: boolean): boolean {
  return config ? config.facts === 'kept' : !isCollection;
}

/** The words before Ansible's program. */
export function launcherOf(cluster: Cluster, inventoryPath: string): string[] {
  const { profile } = cluster.inventory;
  if (profile?.via === 'container') return inContainer(cluster, profile, inventoryPath);
  if (!profile || keepsFacts(cluster.inventory, profile.via === 'collection')) return [];
  return ['env', ...factCacheIn(`~/.ansible/${cacheName(inventoryPath)}`)];
}

function loginOptions(profile: Profile): string[] {
  const { user, privateKey, vaultPasswordFile, vaultId = [] } = profile;
  return [
    ...(user ? [`--user=${user}`] : []),
    ...(privateKey ? [`--private-key=${privateKey}`] : []),
    ...(profile.askBecomePass ? ['--ask-become-pass'] : []),
    ...(vaultPasswordFile ? [`--vault-password-file=${vaultPasswordFile}`] : []),
    ...vaultId.map((id) => `--vault-id=${id}`),
    ...(profile.askVaultPass ? ['--ask-vault-pass'] : []),
    ...jumpOptions(profile),
  ];
}

/** A file of the hosts file's folder, as Ansible finds it. */
export function besideHosts({ profile }: Inventory, inventoryPath: string, path: string): string {
  const folder = profile?.via === 'container' ? CONTAINER_INVENTORY : folderOf(inventoryPath);
  return joinPath(folder, path);
}

/** The options of every call. A step's own `-e` follows them, and so outranks the files. */
export function sharedOptions(inventory: Inventory, inventoryPath: string): string[] {
  const { profile, extraVarFiles = [], config } = inventory;
  const isContained = profile?.via === 'container';
  const hostsFile = isContained
    ? besideHosts(inventory, inventoryPath, baseName(inventoryPath))
    : inventoryPath;
  const sources = [...(config?.sources.before ?? []), hostsFile, ...(config?.sources.after ?? [])];
  const seenAt = (file: ExtraVarsFile): string =>
    isOutside(file.path)
      ? givenPath(file, inventoryPath)
      : besideHosts(inventory, inventoryPath, file.path);
  return [
    ...sources.flatMap((source) => ['-i', source]),
    '-b',
    ...(profile ? loginOptions(profile) : []),
    ...extraVarFiles.flatMap((file) => ['-e', `@${seenAt(file)}`]),
  ];
}

/** What follows `ansible-playbook` to run one of Kubespray's playbooks. */
export function playbookWord(profile: Profile | undefined, playbook: Playbook): string {
  const wrapper = profile?.playbooks?.[playbook];
  if (wrapper) return profile.via === 'container' ? wrapperInContainer(profile, wrapper) : wrapper;
  const file = PLAYBOOK_FILE[playbook];
  if (profile?.via !== 'collection') return file;
  return `${COLLECTION}.${baseName(file).replace('.yml', '').replaceAll('-', '_')}`;
}

/** A whole command, to which a limit, variables and tags may be added. */
export function playbookCall(
  cluster: Cluster,
  inventoryPath: string,
  playbooks: readonly Playbook[],
): string[] {
  const { inventory } = cluster;
  return [
    ...launcherOf(cluster, inventoryPath),
    'ansible-playbook',
    ...sharedOptions(inventory, inventoryPath),
    ...playbooks.map((playbook) => playbookWord(inventory.profile, playbook)),
  ];
}

/** `ansible all`, reaching the hosts as a playbook does. It needs no fact cache. */
export function adHocCall(cluster: Cluster, inventoryPath: string): string[] {
  const { inventory } = cluster;
  return [
    ...(inventory.profile?.via === 'container' ? launcherOf(cluster, inventoryPath) : []),
    ...['ansible', 'all'],
    ...sharedOptions(inventory, inventoryPath),
    ...bastionOptions(cluster),
  ];
}

/** Undefined where the commands are those of a bare checkout. */
export function controllerOf(cluster: Cluster, inventoryPath: string): Controller | undefined {
  const { profile, config, extraVarFiles = [] } = cluster.inventory;
  if (!profile && otherSources(config).length === 0) return undefined;
  return {
    launcher: launcherOf(cluster, inventoryPath),
    adHoc: adHocCall(cluster, inventoryPath),
    extraVars: extraVarFiles.map((file) => ({
      path: file.path,
      given: givenPath(file, inventoryPath),
    })),
    otherSources: otherSources(config),
  };
}
