// What a plan takes for granted about values that Quorate cannot read, as tests that Ansible can run.
import { valueToJson, type Cluster, type Value } from '../../model';
import { PLAN_VARIABLES } from '../variables/plan-variables';
import { isSetByUser } from '../variables/typed';
import { otherSources } from './ansible-config';

export interface HiddenValueTests {
  hosts: string[];
  /** Variable files of groups that only a playbook builds, which plain `ansible` would not load. */
  files: string[];
  /** Jinja conditions. None prints a value. */
  tests: string[];
}

/** What the plan's commands were written for, where an encrypted value hides the truth. */
function fallbackOf(cluster: Cluster, host: string, name: string): Value | undefined {
  const { settings } = cluster;
  const machine = cluster.machine(host);
  const fallbacks: Record<string, Value | undefined> = {
    bin_dir: settings.binDir,
    kube_config_dir: settings.kubeConfigDir,
    kube_cert_dir: settings.kubeCertDir,
    kube_manifest_dir: settings.manifestDir,
    etcd_cert_dir: settings.etcdCertDir,
    etcd_data_dir: settings.etcdDataDir,
    etcd_deployment_type: settings.etcdDeployment,
    etcd_events_cluster_enabled: settings.eventsCluster,
    kube_network_plugin: settings.networkPlugin,
    kube_apiserver_port: settings.apiPort,
    kube_external_ca_mode: settings.externalCa,
    download_run_once: settings.downloadsOnce,
    loadbalancer_apiserver_localhost: settings.localProxy !== undefined,
    loadbalancer_apiserver_type: settings.localProxy?.type,
    kube_override_hostname: machine.nodeName,
    ip: machine.bindAddress ?? undefined,
    access_ip: machine.address ?? undefined,
  };
  return fallbacks[name];
}

function equals(name: string, value: Value | undefined): string {
  if (typeof value === 'boolean') return `${value ? '' : 'not '}${name} | bool`;
  const text = typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
  if (text !== undefined && /^[\w./:@+-]*$/.test(text)) return `${name} | string == "${text}"`;
  const json = value instanceof Map ? JSON.stringify(valueToJson(value)) : '';
  const isFlat = /^\{[\w./:@+",-]*\}$/.test(json) && !json.includes(':null');
  // Where the plan assumes no value, all that can be tested is that it can be decrypted.
  return isFlat ? `${name} == ${json}` : `${name} | string | length > 0`;
}

function unbuiltGroups({ inventory, view }: Cluster, host: string): string[] {
  return view.groupNames(host).filter((group) => !inventory.members.get(group)?.includes(host));
}

const UNSET = '';

/** By name, a test or `UNSET`. */
function assumptionsOf(cluster: Cluster, host: string): Map<string, string> {
  const { view } = cluster;
  const unbuilt = unbuiltGroups(cluster, host);
  const assumed = new Map<string, string>();
  for (const name of PLAN_VARIABLES) {
    const found = view.resolve(host, name);
    if (found.state !== 'unknown') continue;
    if (!isSetByUser(view, host, name)) {
      if (found.encryptedFiles) assumed.set(name, UNSET);
      continue;
    }
    // Given with -e, an unbuilt group's file would win where in a run it loses.
    const isMisranked = found.overridden.some(({ source }) => unbuilt.includes(source.group ?? ''));
    const isHidden = found.encryptedFiles !== undefined || found.reason.includes('Vault');
    if (isMisranked || !isHidden) continue;
    // A template that needs Kubespray's defaults is undefined outside a playbook.
    const test = equals(name, found.presumed ?? fallbackOf(cluster, host, name));
    assumed.set(name, `${name} is undefined or ${test}`);
  }
  return assumed;
}

const listLiteral = (names: readonly string[]): string => `"${names.join(' ')}".split()`;

function testsFor(cluster: Cluster, hosts: readonly string[]): string[] {
  const byTest = new Map<string, string[]>();
  const assumed = hosts.map((host) => assumptionsOf(cluster, host));
  const unsetIn = (one: Map<string, string>): string[] =>
    [...one.keys()].filter((name) => one.get(name) === UNSET);
  const unsetInAll = unsetIn(assumed[0]!).filter((name) =>
    assumed.every((one) => one.get(name) === UNSET),
  );
  const noneOf = (names: string[]): string[] =>
    names.length > 0
      ? [`not hostvars[inventory_hostname] | list | intersect(${listLiteral(names)})`]
      : [];
  for (const [index, one] of assumed.entries()) {
    const tests = [
      ...noneOf(unsetInAll),
      ...noneOf(unsetIn(one).filter((name) => !unsetInAll.includes(name))),
      ...[...one.values()].filter((test) => test !== UNSET),
    ];
    for (const test of tests) byTest.set(test, [...(byTest.get(test) ?? []), hosts[index]!]);
  }
  return [...byTest].map(([test, holders]) =>
    holders.length === hosts.length
      ? test
      : `inventory_hostname not in ${listLiteral(holders)} or ${test}`,
  );
}

/** Another inventory can add hosts to the cluster's groups, or reorder them. */
function groupTests({ inventory }: Cluster): string[] {
  if (otherSources(inventory.config).length === 0) return [];
  const members = (group: string): readonly string[] => inventory.members.get(group) ?? [];
  return [
    ...['kube_control_plane', 'etcd'].map(
      (group) => `groups.get("${group}", []) == ${listLiteral(members(group))}`,
    ),
    `groups.get("kube_node", []) | length == ${members('kube_node').length}`,
  ];
}

/** Hosts that need the same files share an entry. Empty where nothing is hidden. */
export function hiddenValueTests(cluster: Cluster, hosts: readonly string[]): HiddenValueTests[] {
  const byFiles = new Map<string, Omit<HiddenValueTests, 'tests'>>();
  for (const host of hosts) {
    const files = unbuiltGroups(cluster, host)
      .flatMap((group) => cluster.inventory.groupVarFiles.get(group) ?? [])
      .filter(({ variables, encrypted }) => encrypted || variables.size > 0)
      .map(({ path }) => path);
    const key = files.join('\n');
    byFiles.set(key, { files, hosts: [...(byFiles.get(key)?.hosts ?? []), host] });
  }
  return [...byFiles.values()]
    .map((one) => ({ ...one, tests: [...groupTests(cluster), ...testsFor(cluster, one.hosts)] }))
    .filter(({ tests }) => tests.length > 0);
}
