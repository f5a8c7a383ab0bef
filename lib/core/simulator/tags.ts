import type { Invocation } from '../model/action';

/** The parts of a run that the model tells apart, and the tags that select each. */
const PARTS = {
  preinstall: ['preinstall'],
  etcd: ['etcd'],
  etcdDownload: ['download', 'etcdctl'],
  proxy: ['node', 'nginx', 'haproxy'],
  controlPlane: ['control-plane', 'master'],
  kubeadm: ['kubeadm'],
  network: ['network'],
  runtime: ['container-engine', 'containerd'],
  drain: ['pre-remove'],
  wipe: ['reset'],
  deleteNode: ['post-remove'],
} as const;
type Part = keyof typeof PARTS;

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
  ...['kubectl', 'kubelet', 'etcd-secrets', 'system-upgrade', 'calico_rr'],
];
const KNOWN = new Set([...Object.values(PARTS).flat(), ...NEEDED_FOR_A_JOIN, ...BESIDE_THE_POINT]);

/** What `--tags` and `--skip-tags` leave of a run. */
export class TagFilter {
  private readonly only: string[] | undefined;
  private readonly skipped: string[];

  constructor({ tags, skipTags }: Invocation) {
    this.only = tags.length === 0 || tags.includes('all') ? undefined : tags;
    this.skipped = skipTags;
  }

  get unknownTags(): string[] {
    return [...(this.only ?? []), ...this.skipped].filter((tag) => !KNOWN.has(tag));
  }

  runs(part: Part): boolean {
    const tags: readonly string[] = PARTS[part];
    const isSelected = this.only?.some((tag) => tags.includes(tag)) ?? true;
    return isSelected && !this.skipped.some((tag) => tags.includes(tag));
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
