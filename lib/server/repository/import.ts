import type { User } from '@/lib/contract/accounts';
import { clusterSettingsSchema, type ClusterSettings } from '@/lib/contract/clusters';
import { MOST_CLUSTERS, type RepositoryImport } from '@/lib/contract/repository';
import { countTogether, findInventories } from '@/lib/core/inventory';
import { InputError, listed, type Inventory } from '@/lib/core/model';
import { parseInput } from '../api/replies';
import { storeCluster, underName, withKnownRelease } from '../clusters/commands';
import { IN_FLEET } from '../clusters/in-fleet';
import { readHosts, uploadedFiles } from '../clusters/uploads';
import { db } from '../db/client';
import { Refusal } from '../errors';
import { reportProgress } from '../worker/channel';
import { clustersIn, type ClusterFiles } from './clusters-in';

type Wanted = NonNullable<RepositoryImport['clusters']>[number];

interface Read {
  settings: ClusterSettings;
  inventory: Inventory;
}

function readCluster(
  all: ClusterFiles[],
  { hostsFile, ...typed }: Wanted,
  otherwise?: string,
): Read {
  try {
    const cluster = all.find(({ found }) => found.hostsFile === hostsFile);
    if (!cluster) throw new InputError({ cause: 'this is not one of the repository’s clusters' });
    reportProgress(`Reading ${hostsFile}`);
    const inventory = readHosts(cluster.select());
    const { name, inventoryPath, tag: named } = cluster.found;
    const tag = typed.tag ?? named?.tag ?? otherwise;
    if (!tag) throw new InputError({ cause: 'its files name no Kubespray tag, so give one' });
    const settings = parseInput(clusterSettingsSchema, { name, inventoryPath, ...typed, tag });
    return { settings: withKnownRelease(settings), inventory };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      error.problems.map((one) => ({
        ...one,
        cause: `${one.cause} (in the cluster of ${hostsFile})`,
      })),
    );
  }
}

async function refuseTakenNames(names: string[]): Promise<void> {
  const fleet = await db().cluster.findMany({ where: IN_FLEET, select: { name: true } });
  const seen = new Set(fleet.map(({ name }) => name.toLowerCase()));
  const taken = names.filter((name) => seen.size === seen.add(name.toLowerCase()).size);
  if (taken.length === 0) return;
  throw new Refusal('conflict', `Nothing was imported: another cluster is named ${listed(taken)}.`);
}

/** Every cluster is stored, or none is. Returns their ids. */
export async function importRepository(
  user: User,
  { upload, tag, clusters }: RepositoryImport,
): Promise<string[]> {
  const files = uploadedFiles(upload);
  const all = clustersIn(files, findInventories(files).candidates);
  if (all.length === 0)
    throw new InputError({ cause: 'there is no Kubespray cluster among these files' });
  if (!clusters && all.length >= MOST_CLUSTERS)
    throw new InputError({ cause: `one import takes fewer than ${MOST_CLUSTERS} clusters` });
  const wanted =
    clusters ?? all.map(({ found }) => ({ hostsFile: found.hostsFile, treatAs: null }));
  const read = countTogether(() => wanted.map((one) => readCluster(all, one, tag)));
  const names = read.map(({ settings }) => settings.name);
  await refuseTakenNames(names);
  return underName(names.join(' or '), async (tx) => {
    const ids = [];
    for (const { settings, inventory } of read)
      ids.push(await storeCluster(tx, user, settings, inventory));
    return ids;
  });
}
