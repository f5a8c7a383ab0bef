// The run profile as a cluster's setting. It is kept among the inventory's files, as any other profile.
import type { InventorySource, Profile, SourceFile } from '../../model';
import { decodeFile, textFile } from '../files/encoding';
import { readProfile } from './parse';
import { extraVarsPath, joinPath, PROFILE_BESIDE, PROFILE_OUTSIDE } from './paths';

/** An `-e` file, by its entry in the profile or by its path among an inventory's files. */
export type ReadExtraVars = (entry: string, storedAs: string) => Uint8Array | undefined;

const fileAt = ({ files }: InventorySource, path: string): SourceFile | undefined =>
  files.find((file) => file.path === path);

export const settingVarsPath = (entry: string): string => extraVarsPath(entry, PROFILE_OUTSIDE);

/** Where an entry leads, counted as `hostsPath` is. Undefined where `inventoryPath` does not tell. */
export function settingVarsPlace(
  entry: string,
  hostsPath: string,
  inventoryPath: string,
): string | undefined {
  const [, climb = '', fromTop = ''] =
    /^((?:\.\.\/)*)(.*)$/.exec(joinPath('', inventoryPath)) ?? [];
  if (!`/${hostsPath}`.endsWith(`/${fromTop}`)) return undefined;
  // Of a folder that the path climbs out of, only the depth is known.
  return joinPath(hostsPath.slice(0, -fromTop.length) + climb.replaceAll('..', '-'), entry);
}

function filesOfSetting(
  profile: SourceFile,
  former: InventorySource,
  read: ReadExtraVars,
): SourceFile[] {
  const entries = readProfile(profile).extraVars ?? [];
  const byPath = new Map(entries.map((entry) => [settingVarsPath(entry), entry]));
  const extraVars = [...byPath].flatMap(([path, entry]) => {
    const bytes = read(entry, path);
    return bytes ? decodeFile({ path, bytes }) : (fileAt(former, path) ?? []);
  });
  return [profile, ...extraVars];
}

/** An `-e` file that `read` does not give stays as it is. */
export function withProfileSetting(
  source: InventorySource,
  profile: Profile | null,
  read: ReadExtraVars,
): InventorySource {
  const former = fileAt(source, PROFILE_OUTSIDE);
  const dropped = new Set(former ? filesOfSetting(former, source, () => undefined) : []);
  const kept = source.files.filter((file) => !dropped.has(file));
  if (!profile) return { ...source, files: kept };
  const file = textFile(PROFILE_OUTSIDE, `${JSON.stringify(profile, null, 2)}\n`);
  return { ...source, files: [...kept, ...filesOfSetting(file, source, read)] };
}

/** Files that bring no profile of their own keep the setting that `former` has. */
export function keepingProfileSetting(
  source: InventorySource,
  former: InventorySource,
  read: ReadExtraVars,
): InventorySource {
  const setting = fileAt(former, PROFILE_OUTSIDE);
  if (!setting || fileAt(source, PROFILE_OUTSIDE) || fileAt(source, PROFILE_BESIDE)) return source;
  const added = filesOfSetting(setting, former, read).filter(({ path }) => !fileAt(source, path));
  return { ...source, files: [...source.files, ...added] };
}
