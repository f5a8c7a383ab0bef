// An image's manifests, for the platforms that are wanted.
import * as z from 'zod';
import {
  digestSchema,
  MANIFEST_TYPES,
  OCI_INDEX,
  OCI_MANIFEST,
  referenceOf,
  type Blob,
  type ImageName,
  type StoredManifest,
} from '@/lib/core/inventory';
import { digestOf } from '../folder';
import { documentOf, FetchError, withRetries } from './http';
import { parsedAs, type Repository } from './repository';

const platformSchema = z.looseObject({
  os: z.string().optional(),
  architecture: z.string().optional(),
  variant: z.string().optional(),
});
type Platform = z.infer<typeof platformSchema>;

const descriptorSchema = z.looseObject({
  mediaType: z.string().optional(),
  digest: digestSchema,
  size: z.int().nonnegative(),
  platform: platformSchema.optional(),
});
export type Descriptor = z.infer<typeof descriptorSchema>;

const mediaType = z
  .string()
  .regex(/^[\w.+/-]+$/)
  .optional();
const documentSchema = z.union([
  z
    .looseObject({ mediaType, manifests: z.array(descriptorSchema) })
    .transform((index) => ({ index })),
  z
    .looseObject({ mediaType, config: descriptorSchema, layers: z.array(descriptorSchema) })
    .transform((image) => ({ image })),
]);

export type Manifest = StoredManifest &
  z.infer<typeof documentSchema> & {
    bytes: Buffer;
    /** Of an index: those that are wanted. */
    children: Manifest[];
  };

const DEEPEST_INDEX = 3;

async function fetchManifest(repository: Repository, reference: string): Promise<Manifest> {
  const headers = { accept: MANIFEST_TYPES.join(', ') };
  const [bytes, stated] = await withRetries(async () => {
    const reply = await repository.send(`manifests/${reference}`, { headers });
    return [await documentOf(reply), String(reply.headers['docker-content-digest'])] as const;
  });
  const document = parsedAs(documentSchema, bytes, 'an OCI or Docker schema 2 manifest');
  const digest = digestOf(bytes);
  const expected = [reference, stated].find((one) => one.startsWith('sha256:')) ?? digest;
  if (digest !== expected) throw new FetchError(`its manifest is ${digest}, not ${expected}`);
  const type =
    'index' in document
      ? (document.index.mediaType ?? OCI_INDEX)
      : (document.image.mediaType ?? OCI_MANIFEST);
  return { ...document, mediaType: type, digest, size: bytes.length, bytes, children: [] };
}

function isFor(wanted: string, { os, architecture, variant }: Platform = {}): boolean {
  return wanted === `${os}/${architecture}` || wanted === `${os}/${architecture}/${variant}`;
}

function refuseLacking(
  wanted: readonly string[],
  offered: readonly (Platform | undefined)[],
): void {
  const lacking = wanted.filter((one) => !offered.some((platform) => isFor(one, platform)));
  if (lacking.length > 0) throw new FetchError(`it has no image for ${lacking.join(' or ')}`);
}

/** Only its config tells what a lone image runs on. */
async function platformOf(repository: Repository, config: Descriptor): Promise<Platform> {
  const bytes = await withRetries(async () =>
    documentOf(await repository.send(`blobs/${config.digest}`)),
  );
  return parsedAs(platformSchema, bytes, 'an image’s config');
}

export async function fetchManifests(
  repository: Repository,
  name: ImageName,
  platforms: readonly string[] | undefined,
): Promise<Manifest> {
  async function walk(
    reference: string,
    wanted: typeof platforms,
    depth: number,
  ): Promise<Manifest> {
    if (depth > DEEPEST_INDEX) throw new FetchError('its indexes are nested too deeply');
    const manifest = await fetchManifest(repository, reference);
    if ('image' in manifest) {
      if (wanted) refuseLacking(wanted, [await platformOf(repository, manifest.image.config)]);
      return manifest;
    }
    const { manifests } = manifest.index;
    if (wanted)
      refuseLacking(
        wanted,
        manifests.map(({ platform }) => platform),
      );
    for (const { digest, platform } of manifests) {
      if (wanted?.some((one) => isFor(one, platform)) ?? true)
        manifest.children.push(await walk(digest, undefined, depth + 1));
    }
    return manifest;
  }
  return walk(referenceOf(name), platforms, 0);
}

/** The manifest, and then all below it. */
export function manifestsIn(manifest: Manifest): Manifest[] {
  return [manifest, ...manifest.children.flatMap(manifestsIn)];
}

/** Configs and layers, each once. A layer that may not be passed on is in no registry. */
export function blobsIn(root: Manifest): Blob[] {
  const all = manifestsIn(root)
    .flatMap((one) => ('image' in one ? [one.image.config, ...one.image.layers] : []))
    .filter((blob) => !/foreign|nondistributable/.test(blob.mediaType ?? ''));
  return [...new Map(all.map(({ digest, size }) => [digest, { digest, size }])).values()];
}
