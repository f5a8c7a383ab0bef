import type { Dice } from './inventory-dice';

/** A default and a role variable of Kubespray's, then names of the user's own. */
export const GENERATED_NAMES = [
  'bin_dir',
  'kube_config_dir',
  'kube_cert_dir',
  'containerd_min_version_required',
  'one',
  'two',
  'three',
];
const HOSTS = ['n1', 'n2', 'n3', 'n4.example.com'];
/** A group's children come before it, so there is no cycle. */
const GROUPS = [
  'kube_node',
  'kube-node',
  'kube_control_plane',
  'kube-master',
  'calico_rr',
  'etcd',
  'gpu',
  'k8s-cluster',
  'k8s_cluster',
  'Site',
  'zone',
];

export interface VariablesCase {
  files: Record<string, string>;
  extraVars: Record<string, string>;
}

/** An inventory that sets the same few variables in many places, each with a value of its own. */
export function generateVariablesCase(dice: Dice): VariablesCase {
  let serial = 0;
  const value = (name: string) => {
    const own = `v${++serial}`;
    const other = dice.pick(GENERATED_NAMES.filter((each) => each !== name));
    if (!dice.oneIn(4)) return own;
    return dice.pick([
      `${own}/{{ ${other} }}`,
      `{{ ${other} | default('${own}') }}`,
      `{{ inventory_hostname_short }}-${own}`,
      `{{ '${own}' if 'k8s_cluster' in group_names else ${other} }}`,
      `{{ hostvars[groups.all[0]].${other} | default('${own}') }}`,
      `{{ groups.kube_node | default([]) | sort | join(',') }}`,
    ]);
  };
  const variables = (most: number) =>
    dice.some(GENERATED_NAMES, 0, most).map((name) => [name, value(name)]);
  const assignments = (most: number) => variables(most).map(([name, text]) => `${name}="${text}"`);

  const lines = HOSTS.map((host) => [host, ...assignments(1)].join(' '));
  const written = GROUPS.filter(() => !dice.oneIn(3));
  written.forEach((group, position) => {
    lines.push(`[${group}]`, ...dice.some(HOSTS, 0, 2));
    if (dice.oneIn(3))
      lines.push(`[${group}:children]`, ...dice.some(written.slice(0, position), 1, 2));
  });
  for (const group of ['all', ...written]) {
    lines.push(`[${group}:vars]`, ...assignments(2));
    if (dice.oneIn(5)) lines.push(`ansible_group_priority=${dice.below(4)}`);
  }

  const files: Record<string, string> = { 'hosts.ini': `${lines.join('\n')}\n` };
  const owners = [
    ...['all', 'ungrouped', ...GROUPS].map((group) => `group_vars/${group}`),
    ...HOSTS.map((host) => `host_vars/${host}`),
  ];
  for (const owner of owners) {
    for (const ending of dice.pick([[], [], ['.yml'], ['/a.yml', '/b.yml']])) {
      files[owner + ending] = JSON.stringify(Object.fromEntries(variables(2)));
    }
  }
  return { files, extraVars: Object.fromEntries(dice.oneIn(4) ? variables(2) : []) };
}
