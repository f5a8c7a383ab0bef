// Kubespray's image works in /kubespray, as root, and its ansible.cfg keeps facts in /tmp.
import type { Profile } from '../../model';
import { folderOf } from '../files/paths';
import { joinPath } from './paths';

export const CONTAINER_FOLDER = '/kubespray';
/** Where Kubespray's own guide mounts it. */
export const CONTAINER_INVENTORY = '/inventory';

const OFFICIAL_IMAGE = /(^|\/)kubespray\/kubespray([:@]|$)/;
const IMAGE_FOLDERS = /^(|playbooks|extra_playbooks|roles|inventory|library|plugins|contrib)$/;

/** Where a path leads when it is given to a program in the container. */
export function inContainer(path: string): string {
  return joinPath(CONTAINER_FOLDER, path.replace(/^~\//, '/root/'));
}

/** An engine takes a source with no leading dot or slash for a volume's name. */
function mountSource(path: string): string {
  if (/^(\/|~\/|\.\.?\/)/.test(path)) return path;
  return path === '' || path === '.' ? './' : `./${path}`;
}

const targetOf = (mount: string): string => joinPath('/', mount.split(':')[1]!);

/** What is left of `path` below `folder`; undefined if it lies elsewhere. */
export function pathBelow(folder: string, path: string): string | undefined {
  const [top, whole] = [joinPath('', folder), joinPath('', path)];
  if (top === whole) return '';
  if (top === '') return /^([/~]|\.\.)/.test(whole) ? undefined : whole;
  return whole.startsWith(`${top}/`) ? whole.slice(top.length + 1) : undefined;
}

/** A wrapper is named as the controller sees it, and the profile may mount it elsewhere. */
export function wrapperInContainer({ mounts = [] }: Profile, path: string): string {
  for (const mount of mounts) {
    const source = mount.split(':')[0]!;
    const rest = /^[/~.]/.test(source) ? pathBelow(source, path) : undefined;
    if (rest !== undefined) return joinPath(targetOf(mount), rest);
  }
  return path;
}

/** Another image may hold the wrappers itself, and a mount would hide them. */
function unmountedWrappers(profile: Profile): string[] {
  if (!OFFICIAL_IMAGE.test(profile.image!)) return [];
  const targets = (profile.mounts ?? []).map(targetOf);
  return Object.values(profile.playbooks ?? {}).flatMap((path) => {
    const seenAt = inContainer(wrapperInContainer(profile, path));
    if (targets.some((target) => pathBelow(target, seenAt) !== undefined)) return [];
    const folder = joinPath(folderOf(path), '.');
    return IMAGE_FOLDERS.test(folder) ? path : folder;
  });
}

interface Needs {
  inventoryFolder: string;
  /** Each is mounted where its path leads inside, so that the options stay as they are. */
  files: string[];
  factsVolume: string;
  environment: string[];
}

export function containerLauncher(profile: Profile, needs: Needs): string[] {
  const sameInside = (path: string): string => `${mountSource(path)}:${inContainer(path)}`;
  const mounts = [
    // Kubespray writes credentials/ beside the hosts file, and a bastion's SSH config beside a playbook.
    `${mountSource(needs.inventoryFolder)}:${CONTAINER_INVENTORY}`,
    `${needs.factsVolume}:/tmp`,
    ...needs.files.map((path) => `${sameInside(path)}:ro`),
    ...unmountedWrappers(profile).map(sameInside),
    ...(profile.mounts ?? []),
  ];
  // An engine refuses two mounts at one place, and the profile's own wins.
  const byTarget = new Map(mounts.map((mount) => [targetOf(mount), mount]));
  return [
    ...[profile.engine ?? 'docker', 'run', '--rm', '-it'],
    ...[...byTarget.values()].flatMap((mount) => ['-v', mount]),
    ...needs.environment.flatMap((setting) => ['-e', setting]),
    profile.image!,
  ];
}
