// Writes into a mirror's folder.
import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  blobPath,
  CONTENTS_FILE,
  layoutFiles,
  readMirrorContents,
  refuseClashes,
  sha256Hex,
  storedPath,
  type MirrorContents,
  type StoredFile,
  type StoredImage,
} from '@/lib/core/inventory';
import { InputError } from '@/lib/core/model';
import { download, type Download } from './fetch/download';
import { FetchError } from './fetch/http';
import { blobsIn, manifestsIn, type Manifest } from './fetch/image';
import { ociTwin } from './fetch/oci-twin';
import type { Repository } from './fetch/repository';
import { fileChecksum, openMirror } from './folder';

const PARTIAL = '.partial';

const sortedValues = <Item>(items: Map<string, Item>): Item[] =>
  [...items.keys()].sort().map((key) => items.get(key)!);

/** What the folder held before stays in it. */
export class Store {
  readonly files = new Map<string, StoredFile>();
  readonly images = new Map<string, StoredImage>();
  bytesFetched = 0;
  private readonly underWay = new Map<string, Promise<unknown>>();

  constructor(private readonly folder: string) {
    if (existsSync(join(folder, CONTENTS_FILE))) {
      const { files, images } = openMirror(folder).contents;
      for (const file of files) this.files.set(file.url, file);
      for (const image of images) this.images.set(image.name, image);
    } else if (existsSync(join(folder, 'index.json'))) {
      const cause = 'this holds an index.json that is not a mirror’s. Name another folder';
      throw new InputError({ file: folder, cause });
    }
  }

  async addFile(
    file: Omit<StoredFile, 'digest' | 'size'>,
    checksum: string | undefined,
    request: Download['request'],
  ): Promise<void> {
    const target = await this.fetch(storedPath(file), checksum, request);
    const digest = checksum?.startsWith('sha256:') ? checksum : await fileChecksum(target);
    this.files.set(file.url, { ...file, digest, size: statSync(target).size });
  }

  async addImage(
    image: Pick<StoredImage, 'name' | 'upstream' | 'platforms'>,
    root: Manifest,
    repository: Repository,
  ): Promise<void> {
    const blobs = blobsIn(root);
    for (const blob of blobs) {
      const { digest } = blob;
      const request: Download['request'] = (ask) => repository.send(`blobs/${digest}`, ask);
      const { size } = statSync(await this.fetch(blobPath(digest), digest, request));
      if (size !== blob.size) throw new FetchError(`its manifest gives a wrong size for ${digest}`);
    }
    const [own, twins] = [manifestsIn(root), manifestsIn(ociTwin(root))];
    for (const { digest, bytes } of [...own, ...twins]) this.write(blobPath(digest), bytes);
    const described = ({ mediaType, digest, size }: Manifest): StoredImage['inLayout'] => ({
      mediaType,
      digest,
      size,
    });
    const layoutOnly = twins.filter((twin) => !own.includes(twin));
    this.images.set(image.name, {
      ...image,
      manifests: own.map(described),
      inLayout: described(twins[0]!),
      blobs: [...blobs, ...layoutOnly.map(({ digest, size }) => ({ digest, size }))],
    });
  }

  /** `missing` stays on record, so that `verify` never passes a half-filled folder. */
  save(missing: string[]): void {
    const [files, images] = [sortedValues(this.files), sortedValues(this.images)];
    // Through the reader, whose order of keys makes the same contents the same text.
    const text = JSON.stringify({
      formatVersion: 1,
      files,
      images,
      missing,
    } satisfies MirrorContents);
    const contents = readMirrorContents(text, CONTENTS_FILE);
    refuseClashes(contents);
    this.write(CONTENTS_FILE, `${JSON.stringify(contents, null, 2)}\n`);
    mkdirSync(join(this.folder, 'blobs/sha256'), { recursive: true });
    for (const [path, layout] of layoutFiles(contents)) this.write(path, layout);
    if (missing.length === 0) rmSync(join(this.folder, PARTIAL), { recursive: true, force: true });
  }

  /** Items that share a path, as images share layers, take turns. */
  private async fetch(
    path: string,
    checksum: string | undefined,
    request: Download['request'],
  ): Promise<string> {
    const job: Download = {
      request,
      checksum,
      partial: this.partialOf(path),
      target: join(this.folder, path),
      onBytes: (count) => (this.bytesFetched += count),
    };
    const done = Promise.allSettled([this.underWay.get(path)]).then(() => download(job));
    this.underWay.set(path, done);
    await done;
    return job.target;
  }

  private partialOf(path: string): string {
    return join(this.folder, PARTIAL, sha256Hex(Buffer.from(path)));
  }

  private write(path: string, content: string | Buffer): void {
    const [partial, target] = [this.partialOf(path), join(this.folder, path)];
    for (const file of [partial, target]) mkdirSync(dirname(file), { recursive: true });
    writeFileSync(partial, content, { flush: true });
    renameSync(partial, target);
  }
}
