// The Kubespray variables that point at a served mirror.
import { append } from '../files/collections';
import type { MirrorContents, StoredFile } from './contents';
import { FILE_ROOTS } from './files';

const IMAGE_ROOTS = ['kube', 'gcr', 'docker', 'quay', 'github'].map((name) => `${name}_image_repo`);

/** `HOST/PATH`, as it follows `/files/`. */
function placeOf({ url, upstream }: StoredFile): string {
  const { host, pathname } = new URL(upstream ?? url);
  return host + pathname;
}

/** One text for the places of a file's architectures, if they differ in nothing else. */
function templateFor(places: readonly string[]): string | undefined {
  if (places.length === 1) return places[0];
  const templates = new Set(
    places.map((place) =>
      place
        .replace(/\b(amd64|arm64|arm|ppc64le)\b/g, '{{ image_arch }}')
        .replace(/\b(x86_64|aarch64|armv7l)\b/g, '{{ ansible_architecture }}'),
    ),
  );
  return templates.size === 1 ? [...templates][0] : undefined;
}

const setting = (name: string, value: string): string => `${name}: ${JSON.stringify(value)}`;

function ownVariables(files: readonly StoredFile[]): string[] {
  const places = new Map<string, string[]>();
  for (const file of files) if (file.variable) append(places, file.variable, placeOf(file));
  return [...places].map(([variable, all]) => {
    const template = templateFor([...new Set(all)]);
    if (template) return setting(variable, `{{ files_repo }}/${template}`);
    return `# Set ${variable} to one of these, under files_repo: ${all.join(' ')}`;
  });
}

/** Lines of YAML. `origin` is the scheme, host and port at which the nodes reach the mirror. */
export function pointingVariables({ files }: MirrorContents, origin: string): string[] {
  const { host, protocol } = new URL(origin);
  const unchecked =
    protocol === 'http:'
      ? [
          '# For plain HTTP. Only the setting of your own runtime matters.',
          'containerd_registries_mirrors:',
          `  - ${setting('prefix', host)}`,
          `    ${setting('server', origin)}`,
          `    mirrors: [{ ${setting('host', origin)}, capabilities: [pull, resolve] }]`,
          `crio_registries: [{ ${setting('location', host)}, insecure: true }]`,
          `docker_insecure_registries: [${JSON.stringify(host)}]`,
        ]
      : [];
  return [
    setting('files_repo', `${origin}/files`),
    ...[...FILE_ROOTS].map(([name, server]) => setting(name, `{{ files_repo }}/${server}`)),
    ...ownVariables(files),
    setting('registry_host', host),
    ...IMAGE_ROOTS.map((name) => setting(name, '{{ registry_host }}')),
    ...unchecked,
  ];
}
