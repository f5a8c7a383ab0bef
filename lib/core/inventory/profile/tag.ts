// The Kubespray tag that a repository names.
import { InputError, type Profile, type Value } from '../../model';
import { folderOf } from '../files/paths';
import { parseYaml } from '../files/yaml/document';
import { joinPath } from './paths';

export interface NamedTag {
  tag: string;
  /** The file or setting that names it. */
  from: string;
}

/** A file's text, by its path in the repository. */
type Read = (path: string) => string | undefined;

const REQUIREMENTS = ['requirements.yml', 'requirements.yaml', 'collections/requirements.yml'];

function asTag(version: Value | undefined): string | undefined {
  const number = /^(?:v|==)?(\d+\.\d+\.\d+)$/.exec(typeof version === 'string' ? version : '')?.[1];
  return number && `v${number}`;
}

export function tagOfImage(image = ''): string | undefined {
  return /kubespray:(v\d+\.\d+\.\d+)(@|$)/.exec(image)?.[1];
}

function mappingAt(path: string, read: Read): Map<string, Value> {
  try {
    const value = parseYaml(read(path) ?? '', path);
    return value instanceof Map ? value : new Map();
  } catch (error) {
    if (error instanceof InputError) return new Map();
    throw error;
  }
}

function requiredTag(path: string, read: Read): string | undefined {
  const collections = mappingAt(path, read).get('collections');
  for (const entry of Array.isArray(collections) ? collections : []) {
    const fields = entry instanceof Map ? entry : new Map([['name', entry]]);
    const [name = '', afterComma] = String(fields.get('name')).split(',');
    if (/[./]kubespray(\.git)?\/?$/.test(name)) return asTag(fields.get('version') ?? afterComma);
  }
  return undefined;
}

function checkoutTag(path: string, read: Read): string | undefined {
  const galaxy = mappingAt(path, read);
  return galaxy.get('name') === 'kubespray' ? asTag(galaxy.get('version')) : undefined;
}

/** Where the repository has Kubespray as a submodule. */
export function submoduleOf(read: Read): { path: string; branch?: string } | undefined {
  for (const text of (read('.gitmodules') ?? '').split('[submodule')) {
    const field = (name: string): string | undefined =>
      new RegExp(`^[ \\t]*${name} *= *(\\S+)`, 'm').exec(text)?.[1];
    if (/kubespray(\.git)?\/?$/.test(field('url') ?? ''))
      return { path: joinPath('', field('path') ?? ''), branch: field('branch') };
  }
  return undefined;
}

function submoduleTags(read: Read): [string, string | undefined][] {
  const submodule = submoduleOf(read);
  if (!submodule) return [];
  const galaxy = joinPath(submodule.path, 'galaxy.yml');
  return [
    ['.gitmodules', asTag(submodule.branch)],
    [galaxy, checkoutTag(galaxy, read)],
  ];
}

/** What follows `-i`. A checkout's commands run inside it, also where it is a submodule. */
export function pathFromCommands(
  profile: Profile | undefined,
  hostsPath: string,
  read: Read,
): string {
  if (profile?.inventoryPath) return profile.inventoryPath;
  const submodule = (profile?.via ?? 'checkout') === 'checkout' && submoduleOf(read);
  return submodule ? submodule.path.replace(/[^/]+/g, '..') + `/${hostsPath}` : hostsPath;
}

/** The profile's word first, then the nearest requirements.yml or checkout, then a submodule. */
export function namedTag(
  profile: Profile | undefined,
  hostsPath: string,
  read: Read,
): NamedTag | undefined {
  const folders = hostsPath
    .split('/')
    .map((_, level) => joinPath(folderOf(hostsPath), '../'.repeat(level)));
  const inFolder = (folder: string): [string, string | undefined][] => {
    const galaxy = joinPath(folder, 'galaxy.yml');
    const lists = REQUIREMENTS.map((name) => joinPath(folder, name));
    return [
      ...lists.map((path): [string, string | undefined] => [path, requiredTag(path, read)]),
      [galaxy, checkoutTag(galaxy, read)],
    ];
  };
  const candidates: [string, string | undefined][] = [
    ['the profile', profile?.kubespray],
    ['the image', tagOfImage(profile?.image)],
    ...folders.flatMap(inFolder),
    ...submoduleTags(read),
  ];
  const [from, tag] = candidates.find(([, found]) => found !== undefined) ?? [];
  return tag === undefined ? undefined : { tag, from: from! };
}
