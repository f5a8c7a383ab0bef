// The files and images of one host.
import { orUnknown, Unknown } from '../variables/jinja/operand';
import { checksumOf, fileOf, ownVariableOf } from './files';
import { HostVariables } from './host-variables';
import { imageNameOf, imageOf } from './images';
import type { Gap, ListedFile, ListedImage } from './list-format';
import { definitionsOf, kubeadmImages, wantedOf, type RunKind, type Wanted } from './wanted';

export interface HostDownloads {
  files: ListedFile[];
  images: ListedImage[];
  unknown: Gap[];
}

/** The variables that say where things come from, and not which. */
export const LOCATIONS = /_(url|repo)$/;

export function downloadsOfHost(host: HostVariables, run: RunKind): HostDownloads {
  const found: HostDownloads = { files: [], images: [], unknown: [] };
  const unmoved = new HostVariables({ ...host.setting, resets: LOCATIONS });

  function attempt<Result>(
    kind: Gap['kind'],
    name: string,
    work: () => Result,
  ): Result | undefined {
    const result = orUnknown(work);
    if (!(result instanceof Unknown)) return result;
    found.unknown.push({ kind, name, reason: result.reason });
    return undefined;
  }

  function upstreamOf(own: string, locate: () => string): string | undefined {
    const upstream = orUnknown(locate);
    return upstream instanceof Unknown || upstream === own ? undefined : upstream;
  }

  function addFile({ name, definition }: Wanted): void {
    const file = fileOf(host, definition);
    found.files.push({
      ...file,
      checksum: attempt('checksum', name, () => checksumOf(host, definition)) ?? null,
      upstream: upstreamOf(file.url, () => fileOf(unmoved, definition).url),
      variable: ownVariableOf(host, definition),
    });
  }

  function addImage({ definition }: Wanted): void {
    const image = imageOf(host, definition);
    const upstream = upstreamOf(image.name, () => imageNameOf(unmoved, definition));
    found.images.push({ ...image, upstream });
  }

  function add(name: string, choose: () => Wanted[]): void {
    for (const one of attempt('download', name, choose) ?? [])
      attempt('download', one.name, () => (one.kind === 'file' ? addFile : addImage)(one));
  }

  for (const [name, definition] of attempt('download', 'downloads', () => definitionsOf(host)) ??
    []) {
    add(name, () => {
      if (definition instanceof Map) return wantedOf(host, run, name, definition);
      throw definition instanceof Unknown ? definition : new Unknown('it is not a mapping');
    });
  }
  add('kubeadm’s images', () => kubeadmImages(host, run));
  for (const name of unmoved.reads) host.reads.add(name);
  return found;
}
