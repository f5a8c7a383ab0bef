// Where a profile's files are kept among an inventory's, which count from the hosts file's folder.
import type { Inventory, InventorySource, SourceFile } from '../../model';
import { isVariablesPath, normalisePath } from '../files/paths';

/** Stands for the rest of the repository. No such folder exists on a controller. */
const OUTSIDE = '.repository/';

export const PROFILE_BESIDE = 'quorate.yml';
/** A profile from another folder, or from a cluster's settings. */
export const PROFILE_OUTSIDE = `${OUTSIDE}quorate.yml`;
export const ANSIBLE_CONFIG = `${OUTSIDE}ansible.cfg`;

export const isOutside = (path: string): boolean => path.startsWith(OUTSIDE);

/** A plan records what these say, so a controller need not hold them and no checksum covers them. */
export const isSettingsFile = (path: string): boolean =>
  [PROFILE_BESIDE, PROFILE_OUTSIDE, ANSIBLE_CONFIG].includes(path);

/** The files that a run reads, and so the ones that it checks and edits. */
export function filesOfRun({ files }: InventorySource): SourceFile[] {
  return files.filter(({ path }) => !isSettingsFile(path));
}

/** The profile, its `-e` files and the settings of `ansible.cfg`. */
export function profileFilesOf({ source, extraVarFiles = [] }: Inventory): SourceFile[] {
  const isExtra = (path: string): boolean =>
    !isVariablesPath(path) && extraVarFiles.some((file) => file.path === path);
  return source.files.filter(({ path }) => isSettingsFile(path) || isExtra(path));
}

/** As a shell would resolve it, keeping any `..` that climbs out of the top. */
export function joinPath(folder: string, path: string): string {
  const whole = path.startsWith('/') || folder === '' ? path : `${folder}/${path}`;
  const isAbsolute = whole.startsWith('/');
  const names: string[] = [];
  for (const name of whole.split('/')) {
    if (name === '' || name === '.') continue;
    const climbs = name === '..' && names.length > 0 && names.at(-1) !== '..';
    if (climbs) names.pop();
    else if (name !== '..' || !isAbsolute) names.push(name);
  }
  return (isAbsolute ? '/' : '') + names.join('/');
}

export function extraVarsPath(entry: string, profilePath: string): string {
  const isInFolder = profilePath === PROFILE_BESIDE && !entry.startsWith('/');
  const inside = isInFolder ? normalisePath(entry) : undefined;
  if (inside) return inside;
  const names = joinPath('', entry).split('/');
  const spelt = names.map((name) => (name === '..' ? '-up' : name || '-root'));
  return `${OUTSIDE}vars/${spelt.join('/')}`;
}
