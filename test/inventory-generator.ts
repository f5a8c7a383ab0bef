import type { Inventory, InventoryEdit, InventorySource } from '@/lib/core/model';
import { sourceFrom } from './inventory';
import { Dice } from './inventory-dice';
import { INI_VALUES, WRITTEN_VALUES, YAML_VALUES } from './inventory-values';

interface GroupSketch {
  name: string;
  /** Each pattern with the names of the variables on it. */
  hosts: [string, string[]][];
  children: string[];
  vars: string[];
  priority?: number;
}

const PATTERNS = [
  ...['cp1', 'cp2', 'cp3', 'w1', 'w2', 'db.example.com', '192.0.2.5', '2001:db8::5', 'w[01:04]'],
  ...['r[a:c]', 's[0:8:4]', 'rack[1:2]-n[8:10]', 'alt:2222', 'p[1:3]:2200', '[2001:db8::6]:22'],
];
/** A group's children come later in this list, so there is no cycle. */
const GROUPS = ['k8s_cluster', 'etcd', 'kube_node', 'kube_control_plane', 'gpu', 'zone-a', 'Rack'];
const NAMES = ['ansible_host', 'ip', 'alpha', 'beta', 'gamma'];
const COMMENTS = ['# a comment', '# 운영 클러스터', '#本番 [etcd]', ''];

function sketchGroups(dice: Dice): GroupSketch[] {
  const patterns = dice.some(PATTERNS, 4, 9);
  const described = new Set<string>();
  const entry = (pattern: string): [string, string[]] => {
    const isFirst = !described.has(pattern);
    described.add(pattern);
    return [pattern, isFirst || dice.oneIn(12) ? dice.some(NAMES, 0, 3) : []];
  };
  const roster = dice.oneIn(2) ? patterns.map(entry) : [];
  const all = { name: 'all', hosts: roster, children: [], vars: dice.some(NAMES, 0, 2) };
  const groups = GROUPS.map((name, index) => ({
    name,
    hosts: dice.some(patterns, 0, 3).map(entry),
    children: dice.oneIn(2) ? dice.some(GROUPS.slice(index + 1), 1, 2) : [],
    vars: dice.some(NAMES, 0, 2),
    priority: dice.oneIn(5) ? dice.below(4) : undefined,
  }));
  return [all, ...dice.some(groups, groups.length, groups.length)];
}

function iniText(dice: Dice, groups: GroupSketch[]): string {
  const assign = (name: string): string => `${name}=${dice.pick(INI_VALUES)}`;
  const margin = dice.pick(['', '', '  ', '\t']);
  const sections = groups.flatMap(({ name, hosts, children, vars, priority }) => {
    const lines = hosts.map(
      ([pattern, names]) =>
        [margin + pattern, ...names.map(assign)].join(dice.pick([' ', '   ', '\t'])) +
        // Ansible takes any line from [ to ] for a header.
        (pattern[0] === '[' ? ' # IPv6' : ''),
    );
    const variables = vars.map((key) => assign(key).replace('=', dice.pick(['=', ' = '])));
    if (priority !== undefined) variables.push(`ansible_group_priority=${priority}`);
    const repeated = dice.oneIn(5) ? lines.splice(1) : [];
    return [
      ...(lines.length > 0 || children.length === 0 ? [[`[${name}]`, ...lines]] : []),
      ...(repeated.length > 0 ? [[`[${name}] # again`, '; more', ...repeated]] : []),
      ...(children.length > 0 ? [[`[${name}:children]`, ...children]] : []),
      ...(variables.length > 0 ? [[`[${name}:vars]`, ...variables]] : []),
    ];
  });
  if (sections[0].length > 1 && dice.oneIn(3)) sections[0].shift();
  return sections.map((lines) => [...lines, dice.pick(COMMENTS)].join('\n')).join('\n');
}

export function yamlVariables(dice: Dice, names: string[]): string[] {
  return names.flatMap((name) => `${name}: ${dice.pick(YAML_VALUES)}`.split('\n'));
}

function yamlText(dice: Dice, groups: GroupSketch[]): string {
  const indent = dice.pick(['  ', '    ']);
  const under = (head: string, lines: string[]): string[] => [
    head,
    ...lines.map((l) => indent + l),
  ];
  const anchors = { host: [] as string[], list: [] as string[] };
  const anchored = (kind: 'host' | 'list', head: string, lines: string[]): string[] => {
    if (lines.length === 0) return [head + dice.pick(['', '', ' {}', ' # none'])];
    const earlier = anchors[kind].length > 0 && dice.oneIn(5) ? dice.pick(anchors[kind]) : '';
    if (earlier && !lines.join().includes('&')) {
      return dice.oneIn(2) ? [`${head} *${earlier}`] : under(head, [`<<: *${earlier}`, ...lines]);
    }
    if (!dice.oneIn(4)) return under(head, lines);
    anchors[kind].push(`${kind}${anchors[kind].length}`);
    return under(`${head} &${anchors[kind].at(-1)}`, lines);
  };
  const hostLines = ({ hosts }: GroupSketch): string[] => {
    if (dice.oneIn(6)) {
      const entries = hosts.map(
        ([pattern, [name]]) => `"${pattern}": ${name ? `{${name}: 1}` : ''}`,
      );
      return [`hosts: {${entries.join(', ')}}`];
    }
    const lines = hosts.flatMap(([pattern, names]) =>
      anchored(
        'host',
        pattern[0] === '[' ? `"${pattern}":` : `${pattern}:`,
        yamlVariables(dice, names),
      ),
    );
    return anchored('list', 'hosts:', lines);
  };
  const written = new Set<string>();
  const groupLines = (name: string, inner?: () => string[]): string[] => {
    if (written.has(name)) return [];
    written.add(name);
    const group = groups.find((each) => each.name === name)!;
    const body = group.hosts.length > 0 || dice.oneIn(3) ? hostLines(group) : [];
    const variables = yamlVariables(dice, group.vars);
    if (group.priority !== undefined) variables.push(`ansible_group_priority: ${group.priority}`);
    if (variables.length > 0) body.push(...under('vars:', variables));
    const nested = (child: string): string[] =>
      dice.oneIn(4) && !written.has(child) ? groupLines(child) : [`${child}:`];
    const children = inner?.() ?? group.children.flatMap(nested);
    if (children.length > 0) body.push(...under('children:', children));
    return under(`${name}:`, [...body, dice.pick(COMMENTS)]);
  };
  const others = (): string[] => groups.flatMap(({ name }) => groupLines(name));
  const lines = dice.oneIn(3) ? others() : groupLines('all', others);
  return dice.pick(['', '---\n', '# hosts\n---\n']) + lines.join('\n');
}

function jsonText(dice: Dice, groups: GroupSketch[]): string {
  const values = [
    1,
    1.5,
    1e21,
    'yes',
    '007',
    'é\n😀',
    null,
    [true],
    { __ansible_unsafe: '{{ x }}' },
  ];
  const vars = (names: string[]) =>
    Object.fromEntries(names.map((name) => [name, dice.pick(values)]));
  const entries = groups.map((group) => [
    group.name,
    {
      hosts: Object.fromEntries(group.hosts.map(([pattern, names]) => [pattern, vars(names)])),
      children: Object.fromEntries(group.children.map((child) => [child, {}])),
      vars: vars(group.vars),
    },
  ]);
  return JSON.stringify(Object.fromEntries(entries), null, dice.pick([0, 2, '\t']));
}

/** An inventory that Ansible reads, in any format and most of the layouts that people use. */
export function generatedInventory(seed: number): InventorySource {
  const dice = new Dice(seed);
  const [name, write] = dice.pick([
    ['inventory.ini', iniText],
    ['hosts', iniText],
    ['hosts.yaml', yamlText],
    ['hosts', yamlText],
    ['hosts.json', jsonText],
  ] as const);
  const files = { [name]: write(dice, sketchGroups(dice)) + dice.pick(['', '\n']) };
  const owners = [
    ...['all', ...GROUPS].map((group) => `group_vars/${group}`),
    ...['cp1', 'w2', 'w04', 'db.example.com'].map((host) => `host_vars/${host}`),
  ];
  for (const owner of dice.some(owners, 0, 6)) {
    const folder = ['/a.yml', '/a/z.yaml', '/B', '/c.yml~', '/.d.yml', '/e.md', '/f.d/g.yml'];
    const endings = dice.oneIn(3) ? [...folder, '.yml'] : ['', '.yml', '.yaml', '.bak'];
    for (const ending of dice.some(endings, 1, 3)) {
      files[owner + ending] = `${yamlVariables(dice, dice.some(NAMES, 0, 3)).join('\n')}\n`;
    }
  }
  if (dice.oneIn(4)) files[name] = files[name].replaceAll('\n', '\r\n');
  return sourceFrom(files);
}

/** One edit that makes sense for the inventory. A new host takes the name `fresh`. */
export function generatedEdit(dice: Dice, inventory: Inventory, fresh: string): InventoryEdit {
  const position = dice.pick(['first', 'last', 'last'] as const);
  const groups = dice.some([...GROUPS.slice(1), 'new_group'], 1, 2);
  const vars = new Map(dice.some(NAMES, 1, 3).map((name) => [name, dice.pick(WRITTEN_VALUES)]));
  const group = dice.pick(['etcd', 'kube_control_plane']);
  const members = inventory.members.get(group) ?? [];
  const kind = dice.below(6);
  if (kind < 2 || inventory.hosts.size === 0) {
    return { op: 'add-host', host: fresh, groups, position, vars };
  }
  if (kind === 2 && members.length > 0) {
    return { op: 'move-host', host: dice.pick(members), group, position };
  }
  const host = dice.pick([...inventory.hosts.keys()]);
  if (kind === 3) return { op: 'add-to-groups', host, groups, position };
  return kind === 4 ? { op: 'set-host-vars', host, vars } : { op: 'remove-host', host };
}
