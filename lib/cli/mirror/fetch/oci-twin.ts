// Readers of an OCI layout want OCI's media types, and every manifest that an index names.
// The registry's own manifests are kept beside these, so that digests stay the same when served.
import { OCI_TYPES } from '@/lib/core/inventory';
import { digestOf } from '../folder';
import type { Descriptor, Manifest } from './image';

function retyped<Typed extends { mediaType?: string }>(one: Typed): Typed {
  return { ...one, mediaType: OCI_TYPES.get(one.mediaType ?? '') ?? one.mediaType };
}

function rewritten(manifest: Manifest, document: object, children: Manifest[]): Manifest {
  const bytes = Buffer.from(JSON.stringify(document));
  return { ...retyped(manifest), bytes, digest: digestOf(bytes), size: bytes.length, children };
}

/** The manifest itself, where it is fit for the layout as it is. */
export function ociTwin(manifest: Manifest): Manifest {
  const isDockers = OCI_TYPES.has(manifest.mediaType);
  if ('image' in manifest) {
    const { image } = manifest;
    const parts = { config: retyped(image.config), layers: image.layers.map(retyped) };
    return isDockers ? rewritten(manifest, { ...retyped(image), ...parts }, []) : manifest;
  }
  const twins = new Map(manifest.children.map((child) => [child.digest, ociTwin(child)]));
  const { manifests: all } = manifest.index;
  if (!isDockers && all.every(({ digest }) => twins.get(digest)?.digest === digest))
    return manifest;
  const manifests = all.flatMap((one): Descriptor[] => {
    const twin = twins.get(one.digest);
    return twin
      ? [{ ...one, mediaType: twin.mediaType, digest: twin.digest, size: twin.size }]
      : [];
  });
  return rewritten(manifest, { ...retyped(manifest.index), manifests }, [...twins.values()]);
}
