// What a set of hosts downloads, each item once.
import { listed, type RunView, type ValueMap } from '../../model';
import { append } from '../files/collections';
import { foldHosts } from '../host-list';
import { hostTables } from '../variables/precedence';
import { booleanVar, stringVar } from '../variables/typed';
import { unlistedAddOns } from './add-ons';
import type { KubesprayVariables } from './checkout';
import { downloadsOfHost, type HostDownloads } from './host-downloads';
import { HostVariables, type HostSetting } from './host-variables';
import type { Gap, ListedFile, ListedImage, ListedPackage, MirrorList } from './list-format';
import { packagesOfHost } from './packages';
import type { RunKind } from './wanted';

/** One run of a playbook that installs these hosts. */
export interface DownloadingRun {
  view: RunView;
  hosts: readonly string[];
  /** Without it, whether one of `hosts` is a control plane. */
  hasControlPlane?: boolean;
}

export interface ListRequest {
  runs: readonly DownloadingRun[];
  kubespray: KubesprayVariables;
  factsOf(view: RunView, host: string): ValueMap;
  showsSecrets?: boolean;
}

interface Needs extends HostDownloads {
  packages: ListedPackage[];
  assumesArchitecture: boolean;
}

function needsOf(host: HostVariables, run: RunKind): Needs {
  const { files, images, unknown } = downloadsOfHost(host, run);
  const packages = packagesOfHost(host);
  const fact = 'ansible_architecture';
  return {
    files,
    images,
    packages: packages.names.map((name) => ({ name })),
    unknown: [...unknown, ...unlistedAddOns(host), ...packages.unknown],
    assumesArchitecture:
      host.reads.has(fact) && !host.setting.facts.has(fact) && !host.isSetByUser(fact),
  };
}

/** The same for hosts that agree in their groups, their facts and their own values of `reads`. */
function likenessOf({ view, host, facts }: HostSetting, reads: ReadonlySet<string>): string {
  const own = hostTables(view.inventory, host).flatMap(({ variables }) =>
    [...variables].filter(([name]) => reads.has(name)).map(([name, { value }]) => [name, value]),
  );
  const isSingular = reads.has('inventory_hostname') || reads.has('inventory_hostname_short');
  return JSON.stringify([isSingular && host, view.groupNames(host), [...facts], own], (_, value) =>
    value instanceof Map ? [...value] : typeof value === 'bigint' ? String(value) : value,
  );
}

/** Evaluates one host of each kind. */
export function hostsByNeeds(
  run: DownloadingRun,
  request: Omit<ListRequest, 'runs'>,
): Map<Needs, string[]> {
  const { view, hosts } = run;
  const { kubespray, showsSecrets } = request;
  const hasControlPlane =
    run.hasControlPlane ??
    hosts.some((host) => view.groupNames(host).includes('kube_control_plane'));
  const reads = new Set<string>();
  const known = new Map<string, Needs>();
  const result = new Map<Needs, string[]>();
  for (const host of hosts) {
    const setting = { view, kubespray, host, showsSecrets, facts: request.factsOf(view, host) };
    const isDelegate =
      booleanVar(view, host, 'download_run_once') === true &&
      stringVar(view, host, 'download_delegate') === host;
    let needs = isDelegate ? undefined : known.get(likenessOf(setting, reads));
    if (!needs) {
      const variables = new HostVariables(setting);
      needs = needsOf(variables, { hasControlPlane, isDelegate });
      for (const name of variables.reads) reads.add(name);
      if (!isDelegate) known.set(likenessOf(setting, reads), needs);
    }
    append(result, needs, host);
  }
  return result;
}

type Item = ListedFile | ListedImage | ListedPackage | Gap;

function merged<One extends Item>(
  kinds: readonly [Needs, string[]][],
  itemsOf: (needs: Needs) => One[],
  keyOf: (item: One) => string,
  join: (earlier: One, later: One) => One = (earlier) => earlier,
): One[] {
  const items = new Map<string, { item: One; hosts: Set<string> }>();
  for (const [needs, hosts] of kinds) {
    for (const item of itemsOf(needs)) {
      const entry = items.get(keyOf(item)) ?? { item, hosts: new Set() };
      entry.item = join(entry.item, item);
      for (const host of hosts) entry.hosts.add(host);
      items.set(keyOf(item), entry);
    }
  }
  return [...items.keys()].sort().map((key) => {
    const { item, hosts } = items.get(key)!;
    return { ...item, hosts: foldHosts([...hosts]).names };
  });
}

function withPlatformsOf(earlier: ListedImage, later: ListedImage): ListedImage {
  const platforms = new Set([...earlier.platforms!, ...later.platforms!]);
  return { ...earlier, platforms: [...platforms].sort() };
}

function assumptionsOf({ runs }: ListRequest, kinds: readonly [Needs, string[]][]): string[] {
  const guessed = new Set(
    kinds.flatMap(([needs, hosts]) => (needs.assumesArchitecture ? hosts : [])),
  );
  const encrypted = new Set(
    runs
      .flatMap(({ view: { inventory } }) => [
        ...inventory.groupVarFiles.values(),
        ...inventory.hostVarFiles.values(),
        inventory.extraVarFiles ?? [],
      ])
      .flat()
      .flatMap((file) => (file.encrypted ? [file.path] : [])),
  );
  return [
    ...(guessed.size > 0 ? [`The architecture of ${listed([...guessed])} is amd64.`] : []),
    ...[...encrypted].map((path) => `${path}, which is encrypted, changes no download.`),
  ];
}

export function listDownloads(request: ListRequest): MirrorList {
  const kinds = request.runs.flatMap((run) => [...hostsByNeeds(run, request)]);
  return {
    files: merged(
      kinds,
      ({ files }) => files,
      ({ url, checksum }) => `${url} ${checksum}`,
    ),
    images: merged(
      kinds,
      ({ images }) => images,
      ({ name, endpoints }) => `${name} ${endpoints}`,
      withPlatformsOf,
    ),
    packages: merged(
      kinds,
      ({ packages }) => packages,
      ({ name }) => name,
    ),
    unknown: merged(
      kinds,
      ({ unknown }) => unknown,
      (gap) => `${gap.kind} ${gap.name} ${gap.reason}`,
    ),
    assumptions: assumptionsOf(request, kinds),
  };
}
