// Which of the dashboard's clusters a repository's hosts file is.
import { Option } from 'commander';
import { joinPath } from '@/lib/core/inventory';
import { InputError, listed } from '@/lib/core/model';
import { clusterNamed, type RemoteCluster } from './find-cluster';

const ADVICE = 'Say which with --cluster NAME=HOSTS_FILE';

export const clustersOption = (): Option =>
  new Option('--cluster <name=hosts-file>', 'take only this cluster; may be repeated')
    .argParser((value, earlier: string[]) => [...earlier, value])
    .default([], 'match all by inventory path');

export class ClusterMatcher {
  private readonly named: Map<string, RemoteCluster>;

  /** With any `--cluster`, only those count. Each hosts file counts from the repository's top. */
  constructor(
    private readonly clusters: readonly RemoteCluster[],
    given: readonly string[],
    hostsFiles: readonly string[],
  ) {
    const entries = given.map((option): [string, RemoteCluster] => {
      const [, name, path = ''] = /^([^=]+)=(.+)$/.exec(option) ?? [];
      if (!name) throw new InputError({ cause: `--cluster takes NAME=HOSTS_FILE, not ${option}` });
      const file = joinPath('', path);
      if (!hostsFiles.includes(file))
        throw new InputError({ file, cause: 'the repository has no such hosts file' });
      return [file, clusterNamed(clusters, name)];
    });
    this.named = new Map(entries);
  }

  isLeftOut(hostsFile: string): boolean {
    return this.named.size > 0 && !this.named.has(hostsFile);
  }

  /** By its inventory path, which may lead into the repository from above. */
  find(hostsFile: string, inventoryPath: string): RemoteCluster | undefined {
    if (this.named.size > 0) return this.named.get(hostsFile);
    const pathOf = (cluster: RemoteCluster): string => joinPath('', cluster.inventoryPath);
    const exact = this.clusters.filter((one) => pathOf(one) === joinPath('', inventoryPath));
    const fromAbove = this.clusters.filter(
      (one) => /^(\/|\.\.\/)/.test(pathOf(one)) && pathOf(one).endsWith(`/${hostsFile}`),
    );
    const found = exact.length > 0 ? exact : fromAbove;
    if (found.length < 2) return found[0];
    const cause = `${listed(found.map(({ name }) => name))} have this inventory path. ${ADVICE}`;
    throw new InputError({ file: hostsFile, cause });
  }
}

export function noCluster(file: string): InputError {
  return new InputError({
    file,
    cause: `no cluster that this token sees has this inventory path. ${ADVICE}`,
  });
}
