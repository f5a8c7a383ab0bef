// What a new host of an air-gapped cluster asks its mirrors for, before it joins.
import type { Cluster, ValueMap } from '../../model';
import { append } from '../files/collections';
import { isAirGapped, isPublicServer } from '../variables/mirrors';
import { parseImageName, referenceOf } from './image-name';
import { hostsByNeeds } from './list';
import type { ListedFile, ListedImage } from './list-format';
import { recordedVariables } from './recorded';

/** These stand in a URL for what only the host can tell: `amd64`, and `x86_64`. */
export const ARCHITECTURE = 'THE_ARCHITECTURE';
export const MACHINE = 'THE_MACHINE';

/** What is asked of one server. */
export interface ServerProbe {
  /** Its scheme, host and port. */
  origin: string;
  /** Files, or the manifests of images. */
  paths: string[];
  /** For a registry: the repositories for which a token is needed, if it hands out tokens. */
  repositories: string[];
  /** The inventory logs in to it, and no command may hold that secret. */
  needsLogin: boolean;
  /** The inventory turns the check of its certificate off, or gives the runtime a CA of its own. */
  skipsVerification: boolean;
  /** The runtime takes plain HTTP where HTTPS does not answer. */
  fallsBackToHttp: boolean;
}

export interface HostProbes {
  hosts: string[];
  probes: ServerProbe[];
  /** The downloads that cannot be asked for. */
  unasked: string[];
}

function originAndPath(url: string): [string, string] {
  const [, origin, path] = /^(https?:\/\/[^/]+)(.*)$/.exec(url)!;
  return [origin!, path!];
}

function fileProbe({ url, needsLogin = false, insecure = false }: ListedFile): ServerProbe {
  const [origin, path] = originAndPath(url);
  // A query may be a login, whatever it is called.
  const [bare] = path.split('?');
  return {
    origin,
    paths: [bare!],
    repositories: [],
    needsLogin: needsLogin || bare !== path,
    skipsVerification: insecure,
    fallsBackToHttp: false,
  };
}

function imageProbe(image: ListedImage): ServerProbe {
  const name = parseImageName(image.name)!;
  const { endpoints = [`https://${name.registry}/v2/${name.repository}`] } = image;
  const [origin, path] = originAndPath(endpoints[0]!);
  return {
    origin,
    paths: [`${path}/manifests/${referenceOf(name)}`],
    repositories: [path.replace(/^.*?\/v2\//, '')],
    needsLogin: image.needsLogin ?? false,
    skipsVerification: (image.insecure ?? false) || (image.ownCa ?? false),
    fallsBackToHttp: endpoints[1] === endpoints[0]!.replace('https:', 'http:'),
  };
}

function byServer(probes: readonly ServerProbe[]): ServerProbe[] {
  const alike = new Map<string, ServerProbe[]>();
  for (const probe of probes) {
    if (isPublicServer(probe.origin.replace(/^\w+:\/\//, ''))) continue;
    const { paths: _paths, repositories, ...server } = probe;
    append(alike, JSON.stringify([server, repositories.length]), probe);
  }
  return [...alike.values()].map((all) => ({
    ...all[0]!,
    paths: [...new Set(all.flatMap(({ paths }) => paths))].sort(),
    repositories: [...new Set(all.flatMap(({ repositories }) => repositories))].sort(),
  }));
}

export const ASKED_OF_THE_HOST: ValueMap = new Map([
  ['host_architecture', ARCHITECTURE],
  ['ansible_architecture', MACHINE],
]);

/** One entry for each set of hosts that ask for the same. */
export function probesOf({ view, release }: Cluster, newHosts: readonly string[]): HostProbes[] {
  const hosts = newHosts.filter((host) => isAirGapped(view, host));
  const request = { kubespray: recordedVariables(release), factsOf: () => ASKED_OF_THE_HOST };
  const kinds = new Map<string, HostProbes>();
  for (const [{ files, images, unknown }, alike] of hostsByNeeds({ view, hosts }, request)) {
    const probes = byServer([...files.map(fileProbe), ...images.map(imageProbe)]);
    const unasked = [
      ...new Set(unknown.flatMap(({ kind, name }) => (kind === 'download' ? [name] : []))),
    ];
    const key = JSON.stringify([probes, unasked]);
    kinds.set(key, { hosts: [...(kinds.get(key)?.hosts ?? []), ...alike], probes, unasked });
  }
  return [...kinds.values()].filter(({ probes }) => probes.length > 0);
}
