import type { Command } from 'commander';
import {
  isPublicServer,
  parseImageName,
  type ListedFile,
  type ListedImage,
} from '@/lib/core/inventory';
import { counted } from '@/lib/core/model';
import { EXIT, print, printJson } from '../output';
import { FetchError, refusal, successful, withRetries } from './fetch/http';
import { blobsIn, fetchManifests } from './fetch/image';
import { askFor, firstOf, forEachItem, labelOf, openList, repositoriesOf } from './fetch/items';
import { algorithmOf, checksumOf } from './folder';

interface Options {
  quick?: boolean;
  json?: boolean;
}

async function checkFile(
  { url, checksum, insecure }: ListedFile,
  { quick }: Options,
): Promise<void> {
  if (quick || !checksum) {
    // Not HEAD, which a signed redirect to object storage refuses.
    const reply = await askFor(url, insecure, { headers: { range: 'bytes=0-0' } });
    const isEmptyFile = reply.statusCode === 416;
    if (![200, 206].includes(reply.statusCode) && !isEmptyFile) throw await refusal(reply);
    await reply.body.dump();
    return;
  }
  const { body } = await successful(await askFor(url, insecure));
  const found = await checksumOf(body, algorithmOf(checksum));
  if (found !== checksum) throw new FetchError(`its checksum is ${found}, not ${checksum}`);
}

function checkImage(image: ListedImage): Promise<void> {
  return firstOf(repositoriesOf(image), async (repository) => {
    const root = await fetchManifests(repository, parseImageName(image.name)!, image.platforms);
    for (const { digest } of blobsIn(root)) {
      await withRetries(async () => {
        const reply = await repository.send(`blobs/${digest}`, { method: 'HEAD' });
        if (reply.statusCode === 404) throw new FetchError(`its layer ${digest} is missing`);
        await (await successful(reply)).body.dump();
      });
    }
  });
}

/** From a connected machine the internet would answer, which proves nothing about a closed site. */
function refusePublic(item: ListedFile | ListedImage): void {
  const url = 'url' in item ? item.url : repositoriesOf(item)[0]!.endpoint;
  if (!item.upstream && isPublicServer(new URL(url).host))
    throw new FetchError(
      'the hosts would fetch it from the internet. Point the inventory at the mirror',
    );
}

async function check(path: string, options: Options): Promise<void> {
  const { files, images, packages, unknown } = openList(path);
  const items = [...files, ...images];
  const failures = await forEachItem(items, async (item) => {
    refusePublic(item);
    await ('url' in item ? withRetries(() => checkFile(item, options)) : checkImage(item));
  });
  const missing = [...failures].map(([item, reason]) => ({ item: labelOf(item), reason }));
  const unasked = unknown.filter(({ kind }) => kind === 'download').map(({ name }) => name);
  if (missing.length > 0 || unasked.length > 0) process.exitCode = EXIT.blocked;
  if (options.json) return printJson({ asked: items.length, missing, unasked });
  print([
    ...missing.map(({ item, reason }) => `Missing: ${item}: ${reason}`),
    ...unasked.map((name) => `Unknown: ${name}, which the list could not work out`),
    `The mirror has ${items.length - missing.length} of ${counted(items.length, 'item')}.`,
    ...(packages.length > 0
      ? ['Packages are not asked for: look for them in your own repository.']
      : []),
  ]);
}

export function registerMirrorCheck(mirror: Command): void {
  mirror
    .command('check')
    .description('ask the mirror that the hosts use for each file and image')
    .argument('<list>', 'what quorate mirror list --json printed')
    .option('--quick', 'ask for each file without downloading it to compare its checksum')
    .option('--json', 'print JSON')
    .action(check);
}
