import { runningVersion } from '../../evidence';
import {
  compareVersions,
  droppedVariables,
  isNode,
  minorOf,
  stringVar,
  variablesSetIn,
} from '../../inventory';
import { agree, listed, type Cluster, type Run } from '../../model';
import type { PlanContext, PlanRule, Report } from '../rule';
import { nodesReached, runsPart } from './run-parts';
import { atStep, grouped } from './trace-queries';

export const versionOn = ({ view }: Cluster, host: string): string | undefined =>
  stringVar(view, host, 'kube_version')?.replace(/^v/, '');

// roles/etcd/tasks/clean_v2_store.yml
const LEAST_ETCD_BEFORE_3_6 = '3.5.26';

/** The Kubernetes version of each Node before the change. */
function versionsAtStart({ cluster, live, intent }: PlanContext): Map<string, string | undefined> {
  const { upgrade } = intent;
  const general = upgrade ? upgrade.from : runningVersion(live);
  const versionOf = (host: string): string | undefined => {
    // What an earlier change has upgraded, it has also written into the inventory.
    const isDone = upgrade && !upgrade.includesCore && !upgrade.workers.includes(host);
    return (
      live.nodes.byHost.get(host)?.version ??
      (isDone ? versionOn(upgrade.before, host) : (general ?? versionOn(cluster, host)))
    );
  };
  return new Map(
    cluster.hosts.filter((host) => isNode(cluster, host)).map((host) => [host, versionOf(host)]),
  );
}

export function faultOfMove(
  from: string,
  to: string,
): (Pick<Report, 'fix'> & { says: string }) | undefined {
  if (compareVersions(to, from) < 0)
    return {
      says: `from ${from} down to ${to}`,
      fix: 'Kubernetes has no downgrade. Name a later version.',
    };
  if (minorOf(to) - minorOf(from) <= 1) return undefined;
  return {
    says: `from ${from} to ${to}, which skips a minor version`,
    fix: `Upgrade to 1.${minorOf(from) + 1} first, as a change of its own.`,
  };
}

function judgeRun(run: Run, versions: Map<string, string | undefined>): Report[] {
  const { cluster, step } = run;
  const isControlPlane = (host: string): boolean => cluster.rolesOf(host).includes('control-plane');
  const reached = nodesReached(run);
  const faults = reached.flatMap((host) => {
    const [from, to] = [versions.get(host), versionOn(cluster, host)];
    versions.set(host, to);
    const fault = from && to && faultOfMove(from, to);
    return fault ? [{ ...fault, host }] : [];
  });
  const reports = grouped(faults, ({ says }) => says).map((alike) => {
    const hosts = alike.map(({ host }) => host);
    return atStep(step, `takes ${listed(hosts)} ${alike[0].says}.`, {
      severity: 'block',
      fix: alike[0].fix,
      hosts,
    });
  });

  const worker = reached.find((host) => !isControlPlane(host));
  const to = worker && versions.get(worker);
  const behind = cluster.roles['control-plane'].filter(
    (host) => to && minorOf(versions.get(host) ?? to) < minorOf(to),
  );
  if (behind.length === 0) return reports;
  const says = `puts ${to} on ${worker} while ${listed(behind)} ${agree(behind, 'runs', 'run')} an older API server.`;
  return [
    ...reports,
    atStep(step, says, {
      severity: 'block',
      fix: 'Upgrade every control plane first.',
      hosts: behind,
    }),
  ];
}

function leftBehind({ trace }: PlanContext, versions: Map<string, string | undefined>): Report[] {
  const { cluster, exits } = trace.end;
  const hosts = [...versions.keys()].filter(
    (host) =>
      isNode(cluster, host) &&
      !exits.some((exit) => exit.host === host) &&
      versions.get(host) !== versionOn(cluster, host),
  );
  if (hosts.length === 0) return [];
  const message = `${listed(hosts)} ${agree(hosts, 'ends', 'end')} on another version than the inventory gives. The next cluster.yml would change it with no drain.`;
  return [
    {
      severity: 'acknowledge',
      message,
      fix: 'Upgrade the rest too, and keep kube_version in the inventory.',
      hosts,
    },
  ];
}

function judgeRelease(before: Cluster, { release, settings, inventory }: Cluster): Report[] {
  const [from, to] = [before.release.tag, release.tag];
  const block = (message: string, fix: string): Report[] => [{ severity: 'block', message, fix }];
  if (compareVersions(to.slice(1), from.slice(1)) < 0)
    return block(`Kubespray would go down from ${from} to ${to}.`, 'Name a later tag.');
  if (minorOf(to) - minorOf(from) > 1)
    return block(
      `Kubespray would go from ${from} to ${to}, which skips a release.`,
      `Move to v2.${minorOf(from) + 1} first, as a change of its own.`,
    );

  const [etcdFrom = '', etcdTo = ''] = [before.settings.etcdVersion, settings.etcdVersion];
  if (
    etcdTo.startsWith('3.6.') &&
    etcdFrom.startsWith('3.5.') &&
    compareVersions(etcdFrom, LEAST_ETCD_BEFORE_3_6) < 0
  ) {
    const message = `etcd would go from ${etcdFrom} to ${etcdTo}, and Kubespray stops unless it runs ${LEAST_ETCD_BEFORE_3_6} or later.`;
    return block(message, 'Upgrade to the last patch of the present minor version first.');
  }
  const dropped = droppedVariables(before.release, release, variablesSetIn(inventory));
  if (dropped.length === 0) return [];
  const message = `Kubespray ${to} no longer defines ${listed(dropped)}, which this inventory sets.`;
  return [
    {
      severity: 'acknowledge',
      message,
      fix: 'Look in the release notes for what replaces each, and drop the rest.',
    },
  ];
}

export const upgradePath: PlanRule = {
  id: 'upgrade-path',
  title: 'An upgrade goes one step up, control planes first',
  severity: 'block',
  firesWhen:
    'A Kubernetes minor version or a Kubespray release is skipped, a version goes down, or a kubelet would pass its API server. Variables that the new tag drops, and Nodes left behind, need acknowledging.',
  why: 'kubeadm and Kubespray each migrate only from the version before, and a kubelet may not be newer than its API server.',
  fix: 'Upgrade in several changes.',
  upstream: ['docs/operations/upgrades.md', 'playbooks/upgrade_cluster.yml'],
  checkPlan(context) {
    const { trace, intent } = context;
    const first = trace.runs.findIndex(({ playbook }) => playbook === 'upgrade');
    if (first < 0) return 'not-applicable';
    const versions = versionsAtStart(context);
    const runs = trace.runs.slice(first).filter((run) => runsPart(run, 'kubeletUnit'));
    const ofRuns = runs.flatMap((run) => judgeRun(run, versions));
    return [
      ...(intent.upgrade ? judgeRelease(intent.upgrade.before, trace.end.cluster) : []),
      ...grouped(ofRuns, ({ fix }) => fix).map(([report]) => report),
      ...(ofRuns.length === 0 ? leftBehind(context, versions) : []),
    ];
  },
};
