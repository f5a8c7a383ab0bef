import type { Invocation } from '../../model';

/** The parts of a run that are told apart, with every tag that each carries or inherits. */
const PARTS = {
  preinstall: ['preinstall'],
  asserts: ['preinstall', 'asserts'],
  runtime: ['container-engine', 'containerd'],
  download: ['download'],
  etcd: ['etcd'],
  etcdCertificates: ['etcd', 'etcd-secrets'],
  etcdDownload: ['download', 'etcdctl'],
  proxy: ['node', 'nginx', 'haproxy'],
  kubeletUnit: ['node', 'kubelet', 'kubeadm'],
  controlPlane: ['control-plane', 'master'],
  kubeadm: ['kubeadm'],
  network: ['network'],
  reflector: ['network', 'calico_rr'],
  systemUpgrade: ['system-upgrade'],
  drain: ['pre-remove'],
  wipe: ['reset'],
  deleteNode: ['post-remove'],
} as const;
export type Part = keyof typeof PARTS;

const NEEDED_FOR_A_JOIN = [
  'preinstall',
  'container-engine',
  'download',
  'node',
  'kubeadm',
  'network',
];
const BESIDE_THE_POINT = [
  ...['all', 'always', 'facts', 'bootstrap_os', 'bootstrap-os', 'client', 'apps', 'resolvconf'],
  ...['node-label', 'node-taint', 'multus', 'ingress-controller', 'cluster-roles', 'upload'],
  'kubectl',
];
const KNOWN = new Set([...Object.values(PARTS).flat(), ...NEEDED_FOR_A_JOIN, ...BESIDE_THE_POINT]);

/** What `--tags` and `--skip-tags` leave of a run. */
export class TagFilter {
  private readonly only: string[] | undefined;
  private readonly skipped: string[];

  constructor({ tags, skipTags }: Pick<Invocation, 'tags' | 'skipTags'>) {
    this.only = tags.length === 0 || tags.includes('all') ? undefined : tags;
    this.skipped = skipTags;
  }

  get unknownTags(): string[] {
    return [...(this.only ?? []), ...this.skipped].filter((tag) => !KNOWN.has(tag));
  }

  runs(part: Part): boolean {
    return this.runsTagged(PARTS[part]);
  }

  runsTagged(tags: readonly string[]): boolean {
    const names = (tag: string): boolean => tag === 'all' || tag === 'tagged' || tags.includes(tag);
    return (this.only?.some(names) ?? true) && !this.skipped.some(names);
  }

  /** The task that makes Kubernetes' folders is skipped with `apps` too. */
  get preparesHosts(): boolean {
    return this.runs('preinstall') && !this.skipped.includes('apps');
  }

  /** Tasks with no tag of their own, such as removing the etcd member. */
  get runsUntagged(): boolean {
    return this.only === undefined;
  }

  /** The run writes the local API proxy, and nothing else. */
  get isProxyAlone(): boolean {
    return this.only?.every((tag) => tag === 'nginx' || tag === 'haproxy') ?? false;
  }

  get gathersFacts(): boolean {
    return !this.skipped.includes('always');
  }

  get allowsJoin(): boolean {
    return this.runsUntagged && !this.skipped.some((tag) => NEEDED_FOR_A_JOIN.includes(tag));
  }
}
