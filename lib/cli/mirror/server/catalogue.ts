// Every request path that a mirror answers. No other path is ever looked for on disk.
import {
  blobPath,
  fileRoutes,
  imageNames,
  parseImageName,
  storedPath,
  type Blob,
  type MirrorContents,
} from '@/lib/core/inventory';

export interface Resource extends Blob {
  /** Inside the mirror's folder. */
  path: string;
  mediaType: string;
  /** The file or image that it belongs to, unless images may share it. */
  item?: string;
}

export interface Catalogue {
  resources: Map<string, Resource>;
  /** By repository. */
  tags: Map<string, Set<string>>;
}

const BYTES = 'application/octet-stream';

export function catalogueOf({ files, images }: MirrorContents): Catalogue {
  const resources = new Map<string, Resource>();
  const tags = new Map<string, Set<string>>();
  for (const file of files) {
    const { digest, size, url } = file;
    const resource = { digest, size, path: storedPath(file), mediaType: BYTES, item: url };
    for (const route of fileRoutes(file)) resources.set(route, resource);
  }
  for (const image of images) {
    for (const { repository, tag } of imageNames(image).map((name) => parseImageName(name)!)) {
      const add = (route: string, resource: Omit<Resource, 'path'>): void => {
        resources.set(`/v2/${repository}/${route}`, {
          ...resource,
          path: blobPath(resource.digest),
        });
      };
      for (const blob of image.blobs) add(`blobs/${blob.digest}`, { ...blob, mediaType: BYTES });
      for (const one of image.manifests)
        add(`manifests/${one.digest}`, { ...one, item: image.name });
      if (!tags.has(repository)) tags.set(repository, new Set());
      if (!tag) continue;
      add(`manifests/${tag}`, { ...image.manifests[0]!, item: image.name });
      tags.get(repository)!.add(tag);
    }
  }
  return { resources, tags };
}
