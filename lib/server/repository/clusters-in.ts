// The clusters among a repository's files, each with the settings that the files suggest.
import { basename, dirname } from 'node:path/posix';
import type { FoundCluster } from '@/lib/contract/clusters';
import { MOST_CLUSTERS } from '@/lib/contract/repository';
import {
  decodeFile,
  namedTag,
  namesKubesprayRole,
  pathFromCommands,
  PROFILE_BESIDE,
  PROFILE_OUTSIDE,
  readProfile,
  selectInventory,
  submoduleOf,
} from '@/lib/core/inventory';
import { InputError, type InventorySource, type RawFile } from '@/lib/core/model';

interface Candidate {
  hostsFile: string;
  hostCount?: number;
}

export interface ClusterFiles {
  found: FoundCluster;
  select(): InventorySource;
}

/** What a fork of Kubespray brings with it. */
const EXAMPLES = /^(inventory\/(sample|local)|tests|contrib)\//;
const FOLDER_OF_INVENTORIES = /^inventor(y|ies)$/;

/** A chosen folder, and an archive from a forge, put the repository's own name before each path. */
function topOf(files: readonly RawFile[]): string {
  const [top = ''] = files[0]!.path.split('/');
  const isShared = files.every(({ path }) => path.startsWith(`${top}/`));
  return isShared && !FOLDER_OF_INVENTORIES.test(top) ? `${top}/` : '';
}

/** Its folder's name, and as much more of its path as tells it from the others. */
function nameOf(path: string, all: readonly string[]): string {
  const wordsOf = (one: string): string[] => [
    ...dirname(one)
      .split('/')
      .filter((name) => name !== '.' && !FOLDER_OF_INVENTORIES.test(name)),
    ...[basename(one).replace(/\.\w+$/, '')].filter((name) => !/^(hosts|inventory)$/.test(name)),
  ];
  const words = wordsOf(path);
  const endOf = (one: string, length: number): string => wordsOf(one).slice(-length).join('-');
  const length = words.findIndex((_, at) =>
    all.every((other) => other === path || endOf(other, at + 1) !== endOf(path, at + 1)),
  );
  return length < 0 ? words.join('-') : endOf(path, length + 1);
}

export function clustersIn(
  files: readonly RawFile[],
  candidates: readonly Candidate[],
): ClusterFiles[] {
  if (files.length === 0) return [];
  const top = topOf(files);
  const byPath = new Map(files.map((file) => [file.path, file]));
  const read = (path: string): string | undefined => {
    const file = byPath.get(top + path);
    return file && decodeFile(file).text;
  };
  const submodule = submoduleOf(read)?.path;
  const isFork = read('galaxy.yml') !== undefined && read('cluster.yml') !== undefined;
  const clusters = candidates.filter(({ hostsFile, hostCount }) => {
    const path = hostsFile.slice(top.length);
    const isExample =
      (isFork && EXAMPLES.test(path)) || (submodule && path.startsWith(`${submodule}/`));
    return hostCount !== 0 && !isExample && namesKubesprayRole(byPath.get(hostsFile)!);
  });
  const paths = clusters.map(({ hostsFile }) => hostsFile);

  return clusters.slice(0, MOST_CLUSTERS).map(({ hostsFile, hostCount = 0 }): ClusterFiles => {
    const path = hostsFile.slice(top.length);
    const select = (): InventorySource => selectInventory(files, hostsFile);
    const found = { hostsFile, hostCount, name: nameOf(hostsFile, paths) };
    try {
      const source = select();
      const profileFile = source.files.find((file) =>
        [PROFILE_OUTSIDE, PROFILE_BESIDE].includes(file.path),
      );
      const profile = profileFile && readProfile(profileFile);
      const inventoryPath = pathFromCommands(profile, path, read);
      const tag = namedTag(profile, path, read) ?? null;
      const problems =
        hostCount > 0 ? [] : [{ cause: 'This hosts file cannot be read. Choose it to see why.' }];
      return {
        select,
        found: { ...found, inventoryPath, tag, via: profile?.via ?? null, problems },
      };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const { problems } = error;
      return { select, found: { ...found, inventoryPath: path, tag: null, via: null, problems } };
    }
  });
}
