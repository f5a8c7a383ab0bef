/** An image's name, as a container runtime reads it. */
export interface ImageName {
  registry: string;
  repository: string;
  tag: string | undefined;
  /** Where there is one, it decides what is pulled. */
  digest: string | undefined;
}

const REGISTRY = /^(?:[a-z\d][a-z\d.-]*|\[[\da-f:]+\])(?::\d{1,5})?$/i;
const COMPONENT = /^[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*$/;
const IN_REGISTRY = /^([^:@]+)(?::(\w[\w.-]{0,127}))?(?:@(sha256:[\da-f]{64}))?$/;

export function parseImageName(name: string): ImageName | undefined {
  const [first = '', ...rest] = name.split('/');
  const hasRegistry = rest.length > 0 && (/[.:]/.test(first) || first === 'localhost');
  const registry = hasRegistry ? first.toLowerCase() : 'docker.io';
  const [, path, tag, digest] = IN_REGISTRY.exec(hasRegistry ? rest.join('/') : name) ?? [];
  if (!path || !REGISTRY.test(registry) || !URL.canParse(`https://${registry}`)) return undefined;
  if (!path.split('/').every((component) => COMPONENT.test(component))) return undefined;
  const isOfficial = registry === 'docker.io' && !path.includes('/');
  return {
    registry,
    repository: isOfficial ? `library/${path}` : path,
    tag: tag ?? (digest ? undefined : 'latest'),
    digest,
  };
}

/** What follows `/manifests/` in a request for the image. */
export function referenceOf({ tag, digest }: ImageName): string {
  return (digest ?? tag)!;
}
