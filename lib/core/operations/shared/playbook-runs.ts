import {
  among,
  BALANCER_NAME,
  hasHosts,
  matchHosts,
  PLAYBOOK_FILE,
  playbookCall,
  stopsOnBalancerName,
  stopsOnEvenEtcd,
  TagFilter,
  writtenGroup,
} from '../../inventory';
import { listed, type Json, type Playbook } from '../../model';
import { recordedMinutes, workOf } from '../lab-runs';
import type { Drafting, PlaybookText } from './drafting';

export interface RunOptions {
  playbooks: Playbook[];
  /** Host or group names. Without it the run covers every host that is up. */
  only?: string[];
  vars?: Record<string, Json>;
  tags?: string[];
  skipTags?: string[];
  flags?: string[];
  /** The run contacts no host that is down, so none needs leaving out. */
  sparesDownHosts?: boolean;
}

const EVEN_NOTE =
  ' The inventory lists an even number of etcd hosts here, so Kubespray’s asserts are switched off for this run only.';

function limitOf(draft: Drafting, { only, sparesDownHosts }: RunOptions): string[] {
  if (sparesDownHosts) return [];
  const { members } = draft.cluster.inventory;
  const reached = only ? matchHosts(only.join(','), members).hosts : draft.cluster.hosts;
  const excluded = among(reached, draft.down);
  return [...(only ?? []), ...excluded.map((host) => `!${host}`)];
}

function stops(draft: Drafting, options: RunOptions, fault: typeof stopsOnEvenEtcd): boolean {
  const { cluster } = draft;
  const pattern = limitOf(draft, options).join(',');
  const isReached = (host: string): boolean =>
    pattern === '' || matchHosts(pattern, cluster.inventory.members).hosts.includes(host);
  return options.playbooks.some((playbook) => fault(cluster, playbook, isReached));
}

const needsAssertsOff = (draft: Drafting, options: RunOptions): boolean =>
  stops(draft, options, stopsOnEvenEtcd);

function needsBalancerName(draft: Drafting, options: RunOptions): boolean {
  const { tags = [], skipTags = [] } = options;
  const hasRole = new TagFilter({ tags, skipTags }).runs('controlPlane');
  return hasRole && stops(draft, options, stopsOnBalancerName);
}

const listFlag = (flag: string, items: string[] = []): string[] =>
  items.length > 0 ? [`${flag}=${items.join(',')}`] : [];

/** What sets one run apart from another of the same playbook. */
function ownOptions(draft: Drafting, options: RunOptions): string[] {
  // JSON keeps booleans booleans: `-e name=false` would pass a string, which counts as true.
  const vars = {
    ...options.vars,
    ...(needsAssertsOff(draft, options) && { ignore_assert_errors: true }),
    ...(needsBalancerName(draft, options) && { [BALANCER_NAME]: 'localhost' }),
  };
  return [
    ...listFlag('--limit', limitOf(draft, options)),
    ...(Object.keys(vars).length > 0 ? ['-e', JSON.stringify(vars)] : []),
    ...listFlag('--tags', options.tags),
    ...listFlag('--skip-tags', options.skipTags),
    ...(options.flags ?? []),
  ];
}

/** The command for a run against the inventory as it now stands. */
export function playbookArgv(draft: Drafting, options: RunOptions): string[] {
  const call = playbookCall(draft.cluster, draft.inventoryPath, options.playbooks);
  return [...call, ...ownOptions(draft, options)];
}

export type RunText = Omit<PlaybookText, 'estimatedMinutes'> & {
  /** What the number of hosts adds to the time that such a run took in the lab. */
  minutesForHosts?: number;
};

// For a kind of run of which the lab has no record.
const UNRECORDED_MINUTES = 10;

export function runPlaybook(
  draft: Drafting,
  { minutesForHosts = 0, ...text }: RunText,
  options: RunOptions,
): void {
  const assertsOff = needsAssertsOff(draft, options);
  if (assertsOff) {
    draft.decide(
      'Runs that see an even etcd count pass ignore_assert_errors. That also skips Kubespray’s checks of the fact cache, operating system, memory, ip, host names, versions and Calico settings, so Quorate checks the inventory itself and tests new hosts before they join.',
    );
  }
  if (needsBalancerName(draft, options)) {
    draft.decide(
      `With no balancer and no local proxy, ${draft.cluster.release.tag} fails on a control plane unless ${BALANCER_NAME} is set. Runs pass localhost, which the API server’s certificate has anyway.`,
    );
  }
  const why = text.why + (assertsOff ? EVEN_NOTE : '');
  const argv = playbookArgv(draft, options);
  // A run takes as long under one profile as under another.
  const files = options.playbooks.map((playbook) => PLAYBOOK_FILE[playbook]);
  const work = workOf(text.task, [...files, ...ownOptions(draft, options)]);
  const minutes = recordedMinutes(work) ?? UNRECORDED_MINUTES;
  draft.playbook({ ...text, why, estimatedMinutes: Math.ceil(minutes + minutesForHosts) }, argv);
}

/** The etcd and control-plane groups, as this inventory names them. */
export function coreGroups({ cluster }: Drafting): string[] {
  return ['etcd', writtenGroup(cluster.inventory, 'kube_control_plane')].filter((group) =>
    hasHosts(cluster.inventory, group),
  );
}

export function gatherFacts(draft: Drafting, { flush = false } = {}): void {
  if (draft.hasFreshFacts) return;
  const { inventory, release } = draft.cluster;
  const { buildsClusterGroup, factsPlaybookValidates } = release.behaviour;
  const groupsAreWritten =
    hasHosts(inventory, 'k8s_cluster') ||
    (!buildsClusterGroup && !hasHosts(inventory, 'k8s-cluster'));
  const needsGroupsBuilt = !factsPlaybookValidates && !groupsAreWritten;
  if (needsGroupsBuilt) {
    draft.decide(
      `On ${release.tag} playbooks/facts.yml does not build k8s_cluster, and this inventory does not write it, so playbooks/boilerplate.yml runs in the same command.`,
    );
  }
  if (draft.down.size > 0) {
    draft.decide(
      `Runs leave out ${listed([...draft.down])}: one unreachable host aborts every Kubespray playbook.`,
    );
  }
  // Flushing would also drop the facts of a host that is down, and those cannot be gathered again.
  const flushes = flush && draft.down.size === 0;
  runPlaybook(
    draft,
    {
      task: 'facts',
      title: 'Gather facts from every host',
      why: `A run with --limit builds its configuration from cached facts about the hosts outside the limit.${flushes ? ' The cache is flushed because it still describes the machine that had this name before.' : ''} This is not read-only: it also runs the OS bootstrap, which may install packages and set host names.`,
      expected: 'The recap shows failed=0 and unreachable=0 for every host.',
      onFailure:
        'Repair the host that failed and run it again. If a host is down, mark it unreachable in the change and plan again.',
      minutesForHosts: draft.cluster.hosts.length * 0.02,
    },
    {
      playbooks: needsGroupsBuilt ? ['boilerplate', 'facts'] : ['facts'],
      flags: flushes ? ['--flush-cache'] : [],
    },
  );
  draft.hasFreshFacts = true;
}

/** Puts the optional dry run before the first playbook that installs anything. */
export function previewOnce(draft: Drafting, options: RunOptions): void {
  if (!draft.wantsPreview) return;
  draft.wantsPreview = false;
  runPlaybook(
    draft,
    {
      task: 'preview',
      title: 'Optional: preview the next run with --check --diff',
      optional: true,
      why: 'Shows some of the file changes that the next run would make. It cannot show joins, member changes or certificates, which are commands that check mode skips. Tasks that opt out of check mode still run, and diffs can print keys.',
      expected: 'Diffs to read. It often fails on a new host; neither result is a go or a no-go.',
      onFailure: 'Go on: a failure in check mode says nothing about the real run.',
    },
    { ...options, flags: ['--check', '--diff'] },
  );
}
