import { isSettingsFile, minorOf, pinnedName, sameValue, valueVar } from '../../inventory';
import { agree, counted, listed, ROLE_GROUP, type Cluster, type Run } from '../../model';
import { installingRuns } from '../evidence/needs';
import { listOf, shown, whereSet } from '../inventory/nodes';
import { faultOfMove, versionOn } from '../plan/upgrade-path';
import type { PlanContext, PlanRule, Report } from '../rule';
import { editedVariables, hasSameValue } from './edited-variables';

type Context = PlanContext & { target: Cluster };

/** No playbook moves a live cluster from one value of these to another. */
const FIXED = `
  kube_network_plugin calico_datastore container_manager cluster_name dns_domain
  kube_pods_subnet kube_pods_subnet_ipv6 kube_service_addresses kube_service_addresses_ipv6
  kube_network_node_prefix kube_network_node_prefix_ipv6 enable_dual_stack_networks ipv4_stack ipv6_stack
  etcd_deployment_type etcd_kubeadm_enabled etcd_data_dir etcd_cert_dir kube_config_dir kube_cert_dir
  kube_override_hostname`
  .trim()
  .split(/\s+/);
/** These can change, but not while hosts join or leave. */
const ALONE = ['kube_version', 'etcd_version', 'bin_dir', 'kube_apiserver_port'];
/** Addresses are compared as those of a machine, and Ansible reads the rest afresh each time. */
const NOT_APPLIED = /^(ansible_|(access_)?ip6?$)/;
/** cluster.yml leaves the manifests of a running control plane alone. */
const IN_MANIFESTS =
  /^(kube_(apiserver|controller|scheduler|kubeadm|oidc|feature)_|kubernetes_audit|audit_|(apiserver|controller_manager|scheduler)_extra)/;
const MOST_TOLD = 20;

const SPLIT =
  'Move that edit to a change of its own that reaches every host, such as an upgrade or a label operation.';

function isWholeRun({ playbook, invocation }: Run): boolean {
  const { tags, skipTags, checkMode } = invocation;
  const installs = playbook === 'cluster' || playbook === 'upgrade';
  return installs && tags.length + skipTags.length === 0 && !checkMode;
}

function variableReport(context: Context, name: string, hosts: string[]): Report {
  const { cluster, target, trace, intent } = context;
  const host = hosts[0]!;
  const wasAt = whereSet(cluster.view, host, name);
  const at = whereSet(target.view, host, name) ?? (wasAt && { file: wasAt.file });
  const [was, is] = [cluster, target].map(({ view }) => valueVar(view, host, name));
  const edit = `${name} changes from ${shown(was ?? 'unset')} to ${shown(is ?? 'unset')}`;
  const isReadable = [cluster, target].every(
    ({ view }) =>
      view.resolve(host, name).state !== 'unknown' || valueVar(view, host, name) !== undefined,
  );
  if (FIXED.includes(name) && isReadable) {
    const message = `${edit}. A live cluster cannot take that: the next playbook would break ${listOf(hosts)}.`;
    return {
      severity: 'block',
      message,
      fix: `Put ${name} back. Another value needs a migration by hand, or a new cluster.`,
      at,
    };
  }
  const [from, to] = [cluster, target].map((one) => versionOn(one, host));
  const isOtherMinor = name === 'kube_version' && from && to && minorOf(from) !== minorOf(to);
  const fault = isOtherMinor && faultOfMove(from, to);
  if (fault)
    return { severity: 'block', message: `kube_version goes ${fault.says}.`, fix: fault.fix, at };
  if (ALONE.includes(name) && trace.runs.length > 0) {
    const message = `${edit} while hosts join or leave, so the hosts that a playbook reaches would differ from the rest.`;
    return { severity: 'block', message, fix: SPLIT, at };
  }

  const hasIt = (run: Run, one: string): boolean =>
    run.inLimit(one) &&
    run.cluster.inventory.hosts.has(one) &&
    hasSameValue(run.cluster, target, one, name);
  const wholeRuns = IN_MANIFESTS.test(name) ? [] : trace.runs.filter(isWholeRun);
  const missed = new Set(hosts.filter((one) => !wholeRuns.some((run) => hasIt(run, one))));
  if (missed.size === 0) {
    const message = `${name} changes too, and the plan’s playbooks apply it to ${listOf(hosts)}.`;
    return { severity: 'note', message, fix: 'Check that it belongs in this change.', at };
  }
  const joiners = intent.arrivals
    .map((one) => one.host)
    .filter((one) => sameValue(valueVar(target.view, one, name), is))
    .filter((one) => installingRuns(trace).some((run) => hasIt(run, one)));
  const reached = [...joiners, ...hosts.filter((one) => !missed.has(one))];
  const message =
    reached.length > 0
      ? `${name} changes, and the plan applies it to ${listOf(reached)} only. ${listOf([...missed])} would go on as before until some later playbook.`
      : `${name} changes for ${listOf(hosts)}, and no step applies it. Some later playbook would, unreviewed.`;
  return { severity: 'acknowledge', message, fix: SPLIT, at };
}

function variables(context: Context, staying: string[]): Report[] {
  const edited = editedVariables(context.cluster, context.target, staying, [...FIXED, ...ALONE]);
  const all = [...edited]
    .filter(([name]) => !NOT_APPLIED.test(name))
    .map(([name, hosts]) => ({ name, report: variableReport(context, name, hosts) }));
  const rest = all.filter(({ report }) => report.severity === 'acknowledge').slice(MOST_TOLD);
  const told = all.filter((one) => !rest.includes(one)).map(({ report }) => report);
  if (rest.length === 0) return told;
  const message = `The plan does not apply ${counted(rest.length, 'more changed variable')} to every host: ${rest.map(({ name }) => name).join(', ')}.`;
  return [...told, { ...rest[0]!.report, message }];
}

function addresses({ cluster, target }: Context, staying: string[]): Report[] {
  const moved = staying.filter((host) => {
    const [was, is] = [cluster.machine(host), target.machine(host)];
    return was.address !== is.address || was.bindAddress !== is.bindAddress;
  });
  if (moved.length === 0) return [];
  const isCertain = (host: string): boolean =>
    [cluster, target].every(
      (one) => !one.machine(host).addressPresumed && one.machine(host).address !== null,
    );
  const host = moved.find(isCertain) ?? moved[0]!;
  return [
    {
      severity: isCertain(host) ? 'block' : 'acknowledge',
      message: `The address of ${listOf(moved)} changes. Certificates, etcd and the Node keep the one that a host joined with.`,
      fix: 'For a new machine, change both ip and ansible_host, or give it a new name. To move a machine, remove it in one change and add it in the next.',
      hosts: moved,
      at: whereSet(target.view, host, 'ip') ?? target.inventory.hosts.get(host)!.at,
    },
  ];
}

/** What the planner had to arrange for its playbooks, and the target then undoes. */
function arrangements({ target, trace }: Context): Report[] {
  const lastRun = trace.runs.at(-1)?.cluster;
  if (!lastRun) return [];
  const unpinned = target.roles.etcd.filter((host) => {
    const name = lastRun.rolesOf(host).includes('etcd') ? pinnedName(lastRun, host) : undefined;
    return name !== undefined && pinnedName(target, host) === undefined;
  });
  const pins = unpinned.map((host) => `etcd_member_name=${pinnedName(lastRun, host)} on ${host}`);
  const lostPins: Report = {
    severity: 'block',
    message: `The plan must pin the etcd ${agree(unpinned, 'name', 'names')} of ${listed(unpinned)}, and the changed inventory does not. The next playbook would rename ${agree(unpinned, 'it', 'them')}.`,
    fix: `Set ${listed(pins)}.`,
    hosts: unpinned,
  };
  const leaders = (['control-plane', 'etcd'] as const).flatMap((role): Report[] => {
    const [ran, wanted] = [lastRun.roles[role][0], target.roles[role][0]];
    if (ran === undefined || wanted === undefined || ran === wanted) return [];
    const message = `${wanted} comes to stand first in ${ROLE_GROUP[role]}, and the last playbook ran with ${ran} there.`;
    return [
      {
        severity: 'acknowledge',
        message,
        fix: `List ${ran} first, and reorder in a later change.`,
        hosts: [wanted],
      },
    ];
  });
  return [...(unpinned.length > 0 ? [lostPins] : []), ...leaders];
}

function encryptedFiles({ cluster, target }: Context, staying: string[]): Report[] {
  const isStaying = new Set(staying);
  const reaching = ({ inventory, view }: Cluster): string[] =>
    [
      ...[...inventory.groupVarFiles].flatMap(([group, files]) =>
        view.groups.get(group)?.some((host) => isStaying.has(host)) ? files : [],
      ),
      ...staying.flatMap((host) => inventory.hostVarFiles.get(host) ?? []),
      ...(inventory.extraVarFiles ?? []),
    ].flatMap(({ path, encrypted }) => (encrypted ? path : []));
  const [old, next] = [cluster, target].map(
    ({ inventory }) => new Map(inventory.source.files.map(({ path, text }) => [path, text])),
  );
  const paths = [...new Set([...reaching(cluster), ...reaching(target)])];
  const changed = paths.filter((path) => old!.get(path) !== next!.get(path));
  if (changed.length === 0) return [];
  const message = `${listOf(changed)} ${agree(changed, 'changes, and is', 'change, and are')} encrypted, so what changes there, and whether a step applies it, cannot be told.`;
  return [
    {
      severity: 'acknowledge',
      message,
      fix: 'Compare the two with ansible-vault view.',
      at: { file: changed[0]! },
    },
  ];
}

function wayOfRunning({ cluster, target, trace, tag, formerTag = tag }: Context): Report[] {
  const hasRuns = trace.runs.length > 0;
  const reports: Report[] = [];
  if (formerTag !== tag) {
    reports.push({
      severity: hasRuns ? 'block' : 'acknowledge',
      message: `Kubespray moves from ${formerTag} to ${tag}, and no step upgrades the cluster. A playbook upgrades only the hosts that it reaches.`,
      fix: 'Plan the upgrade as a change of its own.',
    });
  }
  const settingsOf = ({ inventory }: Cluster): string =>
    JSON.stringify([inventory.profile, inventory.config]);
  if (hasRuns && settingsOf(cluster) !== settingsOf(target)) {
    const file = target.inventory.source.files.find(({ path }) => isSettingsFile(path))?.path;
    const [was, is] = [cluster, target].map(({ inventory }) => inventory.profile?.extraVars ?? []);
    reports.push({
      severity: sameValue(was, is) ? 'acknowledge' : 'block',
      message:
        'The run profile or ansible.cfg changes too, and the commands are written for the former one.',
      fix: 'Merge that edit first, on its own.',
      at: file === undefined ? undefined : { file },
    });
  }
  return reports;
}

export const unplannedEdit: PlanRule = {
  id: 'unplanned-edit',
  title: 'The plan applies all that a changed inventory changes',
  severity: 'block',
  firesWhen:
    'A changed inventory edits a variable that no step applies, or that reaches only some hosts: this needs acknowledging. It blocks where a live cluster cannot take the edit, as with the network plugin, subnets, etcd type or runtime.',
  why: 'Kubespray applies whatever the inventory says to the hosts that it next runs on. An edit that rides along splits the cluster, or goes off in someone else’s change.',
  fix: 'Move the edit to a change of its own.',
  checkPlan(given) {
    const { cluster, target, intent } = given;
    if (!target) return 'not-applicable';
    const context = { ...given, target };
    const leaving = new Set(intent.departures.map(({ host }) => host));
    const staying = cluster.hosts.filter(
      (host) => !leaving.has(host) && target.rolesOf(host).length > 0,
    );
    return [
      ...addresses(context, staying),
      ...variables(context, staying),
      ...encryptedFiles(context, staying),
      ...arrangements(context),
      ...wayOfRunning(context),
    ];
  },
};
