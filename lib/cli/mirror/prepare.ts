import type { Command } from 'commander';
import {
  filePath,
  parseImageName,
  storedPath,
  type ListedFile,
  type ListedImage,
} from '@/lib/core/inventory';
import { InputError } from '@/lib/core/model';
import { print, warn } from '../output';
import { Stop } from '../stop';
import { FetchError } from './fetch/http';
import { fetchManifests } from './fetch/image';
import {
  askFor,
  firstOf,
  forEachItem,
  labelOf,
  openList,
  repositoriesOf,
  shownUrl,
} from './fetch/items';
import { openMirror } from './folder';
import { Store } from './store';
import { describeMirror } from './verify';

interface Options {
  out: string;
  upstream?: boolean;
}

const PROGRESS_MS = 5_000;

/** Chooses between the place that the hosts will ask, and the one that it mirrors. */
class Sources {
  private readonly unreachable = new Set<string>();

  constructor(private readonly prefersUpstream: boolean) {}

  async fetch(
    server: string,
    own: () => Promise<void>,
    upstream: (() => Promise<void>) | undefined,
  ): Promise<void> {
    if (!upstream) return own();
    if (this.prefersUpstream || this.unreachable.has(server)) return upstream();
    try {
      await own();
    } catch (error) {
      if (!(error instanceof FetchError)) throw error;
      if (error.kind !== 'unreachable')
        throw new FetchError(`${error.message}. --upstream fetches it from where Kubespray would`);
      // The closed site's own mirror is not expected to answer on the connected side.
      if (!this.unreachable.has(server))
        warn([`${server} cannot be reached, so its items come from upstream.`]);
      this.unreachable.add(server);
      await upstream();
    }
  }
}

function prepareFile(store: Store, sources: Sources, file: ListedFile): Promise<void> {
  const { url, upstream, variable, checksum, insecure } = file;
  const stored = { url: shownUrl(url), upstream: upstream && shownUrl(upstream), variable };
  const from = (source: string, isUnchecked?: boolean) => (): Promise<void> =>
    store.addFile(stored, checksum ?? undefined, (ask) => askFor(source, isUnchecked, ask));
  return sources.fetch(
    new URL(url).host,
    from(url, insecure),
    upstream ? from(upstream) : undefined,
  );
}

function prepareImage(store: Store, sources: Sources, image: ListedImage): Promise<void> {
  const { name, upstream, endpoints } = image;
  const earlier = store.images.get(name) ?? { platforms: [] };
  const platforms =
    image.platforms &&
    earlier.platforms &&
    [...new Set([...earlier.platforms, ...image.platforms])].sort();
  const from = (source: ListedImage) => (): Promise<void> =>
    firstOf(repositoriesOf(source), async (repository) => {
      const root = await fetchManifests(repository, parseImageName(source.name)!, platforms);
      await store.addImage({ name, upstream, platforms }, root, repository);
    });
  const server = endpoints ? new URL(endpoints[0]!).host : parseImageName(name)!.registry;
  const origin = upstream ?? (server === parseImageName(name)!.registry ? undefined : name);
  return sources.fetch(server, from(image), origin ? from({ name: origin }) : undefined);
}

function refuseUnstorable(path: string, files: readonly ListedFile[]): void {
  const owners = new Map<string, ListedFile>();
  for (const file of files) {
    const refuse = (why: string): never => {
      throw new InputError({ file: path, cause: `${labelOf(file)} ${why}` });
    };
    if (!filePath(file.url)) refuse('names no file that a folder could hold');
    const earlier = owners.get(storedPath(file)) ?? file;
    const isSame =
      earlier.checksum === file.checksum && (file.checksum || earlier.url === file.url);
    if (!isSame) refuse('is listed twice, with different checksums or queries');
    owners.set(storedPath(file), file);
  }
}

async function fill(path: string, { out, upstream = false }: Options): Promise<void> {
  const { files, images, unknown } = openList(path);
  refuseUnstorable(path, files);
  const items = [...files, ...images];
  const unlisted = unknown.filter(({ kind }) => kind === 'download').map(({ name }) => name);
  const [store, sources] = [new Store(out), new Sources(upstream)];
  store.save([...items.map(labelOf), ...unlisted]);

  let finished = 0;
  const progress = (): string =>
    `[${finished}/${items.length}] ${(store.bytesFetched / 1e6).toFixed(1)} MB`;
  const timer = setInterval(() => warn([progress()]), PROGRESS_MS).unref();
  const failures = await forEachItem(items, async (item) => {
    await ('url' in item ? prepareFile(store, sources, item) : prepareImage(store, sources, item));
    finished += 1;
    warn([`${progress()}  ${labelOf(item)}`]);
  });
  clearInterval(timer);
  store.save([...[...failures.keys()].map(labelOf), ...unlisted]);

  const reasons = [
    ...[...failures].map(([item, reason]) => `${labelOf(item)}: ${reason}`),
    ...unlisted.map((name) => `${name}: the list could not work it out`),
  ];
  if (reasons.length > 0)
    throw new Stop('The mirror is not whole. The same command goes on from here.', reasons);
  const mirror = openMirror(out);
  print([`${out} holds ${describeMirror(mirror)}.`, `Mirror ${mirror.digest}`]);
}

async function prepare(path: string, options: Options): Promise<void> {
  try {
    await fill(path, options);
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new InputError({ file: options.out, cause: `the mirror could not be written (${code})` });
  }
}

export function registerMirrorPrepare(mirror: Command): void {
  mirror
    .command('prepare')
    .description('fetch a list’s files and images into a folder, on the connected side')
    .argument('<list>', 'what quorate mirror list --json printed')
    .requiredOption('--out <folder>', 'the mirror to make, or to add to')
    .option('--upstream', 'fetch from Kubespray’s own sources, not from the inventory’s mirror')
    .action(prepare);
}
