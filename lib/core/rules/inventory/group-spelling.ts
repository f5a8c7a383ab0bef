const SYNONYMS = new Map([
  [
    'kube_control_plane',
    /^(kube|k8s|kubernetes)?(master|controlplane|control|controller|cp)(node)?s?$/,
  ],
  ['kube_node', /^(kube|k8s|kubernetes)?(node|worker|workernode|minion|agent)s?$/],
  ['etcd', /^(kube|k8s)?etcd(node|member|cluster|server|host)?s?$/],
]);

function squashed(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, '');
}

/** Differs only in case, separators, or one letter added, dropped, changed or swapped. */
export function isMisspelling(name: string, of: string): boolean {
  let [a, b] = [squashed(name), squashed(of)];
  if (name === of || a.replace(/\D/g, '') !== b.replace(/\D/g, '')) return false;
  while (a && a[0] === b[0]) [a, b] = [a.slice(1), b.slice(1)];
  while (a && a.at(-1) === b.at(-1)) [a, b] = [a.slice(0, -1), b.slice(0, -1)];
  return (a.length <= 1 && b.length <= 1) || (a.length === 2 && b === `${a[1]}${a[0]}`);
}

export function probablyMeans(name: string, group: string): boolean {
  return (
    isMisspelling(name, group) || (name !== group && !!SYNONYMS.get(group)?.test(squashed(name)))
  );
}
