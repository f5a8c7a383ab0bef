// An image's name, and where a host's runtime looks for it.
import type { Value, ValueMap } from '../../model';
import { orUnknown, Unknown } from '../variables/jinja/operand';
import { isPublicServer } from '../variables/mirrors';
import { withoutLogin } from './files';
import { fieldOf, itemsOf, type HostVariables } from './host-variables';
import { parseImageName, type ImageName } from './image-name';
import { webUrlSchema, type ListedImage } from './list-format';

export function imageNameOf(host: HostVariables, definition: ValueMap): string {
  const field = (name: string): string => host.text(definition.get(name) ?? null).trim();
  // Kubespray pulls by digest only where an entry has `sha256`; its `checksum` is never used.
  const isPinned = host.holds(definition.get('sha256') ?? null);
  const name = field('repo') + (isPinned ? `@sha256:${field('sha256')}` : `:${field('tag')}`);
  if (!parseImageName(name)) throw new Unknown('its repository and tag make no image’s name');
  return name;
}

interface Endpoint {
  url: string;
  insecure?: boolean;
  needsLogin?: boolean;
  ownCa?: boolean;
}

/** Reads a list of mappings field by field, so that a password in one does not hide the rest. */
class Entry {
  constructor(
    private readonly host: HostVariables,
    private readonly raw: Value,
  ) {}

  static listed(host: HostVariables, raw: Value | undefined): Entry[] {
    const list = typeof raw === 'string' ? host.evaluate(raw) : raw;
    return itemsOf(list).map((item) => new Entry(host, item));
  }

  has(name: string): boolean {
    return fieldOf(this.raw, name) !== undefined;
  }

  text(name: string): string | undefined {
    return this.has(name) ? this.host.text(fieldOf(this.raw, name)!) : undefined;
  }

  isOn(name: string): boolean {
    return this.text(name)?.toLowerCase() === 'true';
  }

  entries(name: string): Entry[] {
    return Entry.listed(this.host, fieldOf(this.raw, name));
  }
}

function apiRoot(url: string, overridesPath: boolean): string {
  const bare = withoutLogin(url.includes('://') ? url : `https://${url}`).replace(/\/+$/, '');
  return overridesPath || bare.endsWith('/v2') ? bare : `${bare}/v2`;
}

/** A runtime that is told that a registry is insecure also tries plain HTTP. */
function locationEndpoints(location: string, insecure: boolean): Endpoint[] {
  const schemes = insecure ? ['https', 'http'] : ['https'];
  return schemes.map((scheme) => ({
    url: `${scheme}://${location.replace('/', '/v2/')}`,
    insecure,
  }));
}

function containerdEndpoints(host: HostVariables, { registry, repository }: ImageName): Endpoint[] {
  const entries = Entry.listed(host, host.raw('containerd_registries_mirrors'));
  const withPrefix = (prefix: string): Entry | undefined =>
    entries.findLast((entry) => entry.text('prefix') === prefix);
  const entry = withPrefix(registry) ?? withPrefix('_default');
  if (!entry) return [];
  const mirrors = entry.entries('mirrors').map((mirror) => ({
    url: `${apiRoot(mirror.text('host') ?? '', mirror.isOn('override_path'))}/${repository}`,
    insecure: mirror.isOn('skip_verify'),
    needsLogin: mirror.has('header') || mirror.has('client'),
    ownCa: mirror.has('ca'),
  }));
  const server = entry.text('server');
  return server ? [...mirrors, { url: `${apiRoot(server, false)}/${repository}` }] : mirrors;
}

function crioEndpoints(host: HostVariables, { registry, repository }: ImageName): Endpoint[] {
  const whole = `${registry}/${repository}`;
  const prefixOf = (entry: Entry): string => entry.text('prefix') ?? entry.text('location') ?? '';
  const [entry] = Entry.listed(host, host.raw('crio_registries'))
    .filter((one) => `${whole}/`.startsWith(`${prefixOf(one)}/`))
    .toSorted((a, b) => prefixOf(b).length - prefixOf(a).length);
  if (!entry) return [];
  const rest = whole.slice(prefixOf(entry).length);
  return [...entry.entries('mirrors'), entry].flatMap((one) =>
    locationEndpoints((one.text('location') ?? prefixOf(entry)) + rest, one.isOn('insecure')),
  );
}

const textsOf = (host: HostVariables, name: string): string[] =>
  itemsOf(host.evaluate(host.raw(name) ?? [])).map(String);

function dockerEndpoints(host: HostVariables, { registry, repository }: ImageName): Endpoint[] {
  const mirrors = registry === 'docker.io' ? textsOf(host, 'docker_registry_mirrors') : [];
  return mirrors.map((url) => ({ url: `${apiRoot(url, false)}/${repository}` }));
}

function endpointsOf(host: HostVariables, image: ImageName): Endpoint[] {
  const runtime = host.text("{{ container_manager | default('containerd') }}");
  if (runtime !== 'crio' && runtime !== 'docker') return containerdEndpoints(host, image);
  const configured = (runtime === 'crio' ? crioEndpoints : dockerEndpoints)(host, image);
  const isInsecure = textsOf(host, `${runtime}_insecure_registries`).includes(image.registry);
  if (configured.length > 0 || !isInsecure) return configured;
  return locationEndpoints(`${image.registry}/${image.repository}`, true);
}

/** A list of logins that cannot be read may hold one for any server. */
function logsIn(host: HostVariables, servers: readonly string[]): boolean {
  const isNamed = (variable: string): boolean =>
    Entry.listed(host, host.raw(variable)).some((one) => servers.includes(one.text('registry')!));
  return (
    orUnknown(() => ['containerd_registry_auth', 'crio_registry_auth'].some(isNamed)) !== false
  );
}

export function imageOf(host: HostVariables, definition: ValueMap): ListedImage {
  const name = imageNameOf(host, definition);
  const image = parseImageName(name)!;
  const all = endpointsOf(host, image);
  if (all.some(({ url }) => !webUrlSchema.safeParse(url).success))
    throw new Unknown('a mirror of its registry has no HTTP URL');
  // A closed site cannot fall back on the internet.
  const endpoints = all.filter(({ url }) => !isPublicServer(new URL(url).host));
  const servers = [image.registry, ...endpoints.map(({ url }) => new URL(url).host)];
  return {
    name,
    platforms: [`linux/${host.text("{{ image_arch | default('amd64') }}")}`],
    endpoints: endpoints.length > 0 ? [...new Set(endpoints.map(({ url }) => url))] : undefined,
    needsLogin:
      logsIn(host, servers) || endpoints.some(({ needsLogin }) => needsLogin) || undefined,
    insecure: endpoints.some(({ insecure }) => insecure) || undefined,
    ownCa: endpoints.some(({ ownCa }) => ownCa) || undefined,
  };
}
