// mirror.json, which says what a prepared folder holds, and where in it each thing lies.
import * as z from 'zod';
import { InputError } from '../../model';
import { parseImageName } from './image-name';
import { imageNameSchema, readJsonAs, webUrlSchema } from './list-format';
import { OCI_INDEX } from './media-types';

export const CONTENTS_FILE = 'mirror.json';

export const digestSchema = z.string().regex(/^sha256:[\da-f]{64}$/);
const size = z.int().nonnegative();

const blobSchema = z.object({ digest: digestSchema, size });
export type Blob = z.infer<typeof blobSchema>;

const manifestSchema = blobSchema.extend({ mediaType: z.string().regex(/^[\w.+/-]+$/) });
export type StoredManifest = z.infer<typeof manifestSchema>;

/** `files/HOST/PATH`. Undefined for a URL that names no file, or one that no disk could hold. */
export function filePath(url: string): string | undefined {
  const { host, pathname } = new URL(url);
  const names = decodedPath(pathname)?.split('/').slice(1) ?? [];
  const isSafe = (name: string): boolean => !/^\.\.?$|[\\\p{Cc}]/u.test(name);
  if (!names.at(-1) || ![host, ...names].every(isSafe)) return undefined;
  // Sticks are formatted for Windows, which has no colon in a name.
  return ['files', host, ...names.filter(Boolean)].join('/').replaceAll(':', '_');
}

export function decodedPath(path: string): string | undefined {
  try {
    return decodeURIComponent(path);
  } catch {
    return undefined;
  }
}

export const blobPath = (digest: string): string => `blobs/${digest.replace(':', '/')}`;

const fileSchema = blobSchema.extend({
  url: webUrlSchema.refine((url) => URL.canParse(url) && filePath(url), 'this names no file'),
  upstream: webUrlSchema.optional(),
  variable: z.string().regex(/^\w+$/).optional(),
});
export type StoredFile = z.infer<typeof fileSchema>;

const imageSchema = z.object({
  name: imageNameSchema,
  upstream: imageNameSchema.optional(),
  platforms: z.array(z.string()).optional(),
  /** As the registry gave them, the one that the name stands for first. */
  manifests: z.array(manifestSchema).min(1),
  /** What the OCI layout names: the same image in OCI's media types, with only its stored platforms. */
  inLayout: manifestSchema,
  /** Configs, layers, and the manifests that only the layout uses. */
  blobs: z.array(blobSchema),
});
export type StoredImage = z.infer<typeof imageSchema>;

const contentsSchema = z.object({
  formatVersion: z.literal(1, 'this format needs a newer Quorate'),
  files: z.array(fileSchema),
  images: z.array(imageSchema),
  /** What the last list asked for, and `prepare` did not get. */
  missing: z.array(z.string()),
});
export type MirrorContents = z.infer<typeof contentsSchema>;

export function readMirrorContents(text: string, file: string): MirrorContents {
  return readJsonAs(contentsSchema, text, file);
}

/** The URL that decides a file's place: the one that outlives a move of the mirror. */
export const storedPath = ({ url, upstream }: Pick<StoredFile, 'url' | 'upstream'>): string =>
  (upstream && filePath(upstream)) || filePath(url)!;

/** The request paths that give the file. One that the inventory has moved keeps its path there too. */
export function fileRoutes({ url, upstream }: Pick<StoredFile, 'url' | 'upstream'>): string[] {
  const routeOf = (one: string): string => `/files/${new URL(one).host}${new URL(one).pathname}`;
  const routes = upstream
    ? [routeOf(upstream), routeOf(url), new URL(url).pathname]
    : [routeOf(url)];
  return [...new Set(routes.flatMap((route) => decodedPath(route) ?? []))];
}

export function imageNames({ name, upstream }: Pick<StoredImage, 'name' | 'upstream'>): string[] {
  return upstream ? [name, upstream] : [name];
}

/** Refuses two different things that a client would ask for in the same words. */
export function refuseClashes({ files, images }: MirrorContents): void {
  const owners = new Map<string, { label: string; digest: string }>();
  const claim = (place: string, label: string, digest: string): void => {
    const earlier = owners.get(place) ?? { label, digest };
    owners.set(place, earlier);
    if (earlier.digest === digest) return;
    const cause = `${earlier.label} and ${label} differ, and both would be served as ${place}. Put them in two mirrors`;
    throw new InputError({ cause });
  };
  for (const file of files)
    for (const route of fileRoutes(file)) claim(route, file.url, file.digest);
  for (const image of images) {
    for (const { repository, tag } of imageNames(image).map((name) => parseImageName(name)!))
      if (tag) claim(`${repository}:${tag}`, image.name, image.manifests[0]!.digest);
  }
}

/** The two files that make the folder an OCI image layout. */
export function layoutFiles({ images }: MirrorContents): Map<string, string> {
  const manifests = images.flatMap((image) =>
    imageNames(image).map((name) => ({
      mediaType: image.inLayout.mediaType,
      digest: image.inLayout.digest,
      size: image.inLayout.size,
      annotations: { 'org.opencontainers.image.ref.name': name },
    })),
  );
  const index = { schemaVersion: 2, mediaType: OCI_INDEX, manifests };
  return new Map([
    ['oci-layout', '{"imageLayoutVersion":"1.0.0"}\n'],
    ['index.json', `${JSON.stringify(index, null, 2)}\n`],
  ]);
}
