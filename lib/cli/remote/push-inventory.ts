import { dirname, join, relative, resolve } from 'node:path';
import * as z from 'zod';
import type { Commit } from '@/lib/contract/clusters';
import { isVariablesPath } from '@/lib/core/inventory';
import { InputError } from '@/lib/core/model';
import { print, printJson, printWarnings, warn } from '../output';
import { loadInventory, type LoadedInventory } from '../read-files';
import { attempt } from '../repository/comparison';
import { Repository } from '../repository/git';
import { Tree } from '../repository/tree';
import {
  blaming,
  dashboardAt,
  UPLOAD_SECONDS,
  type Dashboard,
  type Destination,
} from './dashboard';
import { orReported } from './each-cluster';
import { clusterNamed, listClusters, type RemoteCluster } from './find-cluster';
import { ClusterMatcher, noCluster } from './match-clusters';
import { settingEntries, settingFiles, uploadOf } from './upload';

interface PushOptions extends Destination {
  profile?: string;
  force?: boolean;
}

interface Pushed {
  cluster: string;
  revision: number;
  changed: boolean;
  checksum: string;
  commit: string | null;
  heldFor: string | null;
}

const replySchema = z.object({
  number: z.number(),
  checksum: z.string(),
  hostCount: z.number(),
  heldFor: z.string().nullable(),
});

/** Undefined where HEAD does not hold these files, as after a run that edited them. */
function commitOf(
  repository: Repository,
  { inventory, hostsPath, pathOf }: LoadedInventory,
  extra: string[],
): Commit | undefined {
  const single = inventory.source.files.filter(({ path }) => !isVariablesPath(path));
  const folders = ['group_vars', 'host_vars'].map((name) => join(dirname(hostsPath), name));
  const paths = [...single.map(({ path }) => pathOf(path)), ...folders, ...extra]
    .map((path) => relative(repository.top, resolve(repository.top, path)))
    .filter((path) => !path.startsWith('..'));
  if (repository.isCommitted(paths)) return repository.head();
  warn([`warning: ${hostsPath} has edits that are not committed, so no commit is recorded.`]);
  return undefined;
}

async function push(
  dashboard: Dashboard,
  cluster: RemoteCluster,
  loaded: LoadedInventory,
  { repository, force, json }: PushOptions & { repository: Repository | undefined },
): Promise<Pushed> {
  const top = repository?.top ?? process.cwd();
  const extra = settingFiles(loaded, {
    top,
    cluster,
    entries: await settingEntries(dashboard, cluster),
  });
  const commit = repository && commitOf(repository, loaded, [...extra.values()]);
  const call = {
    json: { upload: uploadOf(loaded, top, extra), commit, force },
    timeoutSeconds: UPLOAD_SECONDS,
  };
  const { number, checksum, hostCount, heldFor } = await dashboard
    .ask('POST', `/clusters/${cluster.id}/revisions`, replySchema, call)
    .catch(blaming(loaded.hostsPath));
  const { name } = cluster;
  const changed = number !== cluster.revision;
  const stored = changed
    ? `${name} is now at revision ${number}, with ${hostCount} hosts.`
    : `No file differs, so ${name} stays at revision ${number}.`;
  if (!json)
    print([
      heldFor ? `${heldFor} is running on ${name}, so this push is held until it ends.` : stored,
    ]);
  return {
    cluster: name,
    revision: number,
    changed,
    checksum,
    commit: commit?.id ?? null,
    heldFor,
  };
}

export async function pushInventory(
  path: string,
  options: PushOptions & { cluster: string },
): Promise<void> {
  const loaded = loadInventory(path, options.profile);
  printWarnings(loaded.warnings);
  const dashboard = dashboardAt(options);
  const cluster = clusterNamed(await listClusters(dashboard), options.cluster);
  // An archive's files, and those outside git, belong to no commit.
  const found = attempt(() => new Repository(dirname(loaded.hostsPath)));
  const repository = found instanceof InputError ? undefined : found;
  const located = {
    ...loaded,
    hostsPath: resolve(loaded.hostsPath),
    pathOf: (file: string) => resolve(loaded.pathOf(file)),
  };
  const pushed = await push(dashboard, cluster, located, { ...options, repository });
  if (options.json) printJson(pushed);
}

export async function pushRepository(options: PushOptions & { cluster: string[] }): Promise<void> {
  const repository = new Repository();
  const tree = new Tree(repository.top, repository.files());
  const hostsFiles = tree.hostsFiles();
  const dashboard = dashboardAt(options);
  const matcher = new ClusterMatcher(await listClusters(dashboard), options.cluster, hostsFiles);
  const clusters: Pushed[] = [];
  for (const hostsFile of hostsFiles.filter((one) => !matcher.isLeftOut(one))) {
    await orReported(hostsFile, async () => {
      const loaded = tree.load(hostsFile, options.profile && resolve(options.profile));
      const cluster = matcher.find(hostsFile, tree.inventoryPathOf(loaded, hostsFile));
      // A new cluster is merged before anyone can import it.
      if (!cluster) return printWarnings(noCluster(hostsFile).problems);
      printWarnings(loaded.warnings);
      clusters.push(await push(dashboard, cluster, loaded, { ...options, repository }));
    });
  }
  if (options.json) printJson({ clusters });
  if (clusters.length === 0 && !process.exitCode)
    throw new InputError({ cause: 'no cluster was pushed' });
}
