// Small inputs that stand for a great deal.

/** Each level lists the one before it ten times. */
export function aliasLevels(levels: number): string {
  const line = (level: number) =>
    `a${level}: &a${level} [${Array(10).fill(level === 0 ? 'x' : `*a${level - 1}`)}]\n`;
  return Array.from({ length: levels }, (_, level) => line(level)).join('');
}

/** `v4` is the host's name 6,561 times. */
export const REPEATING_TEMPLATES = [
  'v0: "{{ inventory_hostname }}"\n',
  ...[1, 2, 3, 4].map((level) => `v${level}: "${`{{ v${level - 1} }}`.repeat(9)}"\n`),
].join('');

export const hostsFileOf = (workers: number): string =>
  `[kube_control_plane]\ncp[1:3]\n[etcd]\ncp[1:3]\n[kube_node]\nworker[1:${workers}]\n`;
