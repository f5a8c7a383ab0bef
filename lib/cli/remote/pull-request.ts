// Sends each cluster that a pull request touches to the dashboard.
import { changeSummarySchema } from '@/lib/contract/changes';
import { pageOf } from '@/lib/contract/common';
import { pullRequestReplySchema, type PullRequestReply } from '@/lib/contract/repository';
import { InputError } from '@/lib/core/model';
import { print, printJson, printWarnings, warn } from '../output';
import type { LoadedInventory } from '../read-files';
import {
  attempt,
  compareWithBase,
  pairsOf,
  type Comparison,
  type DiffOptions,
  type Pair,
} from '../repository/comparison';
import type { Tree } from '../repository/tree';
import {
  blaming,
  dashboardAt,
  UPLOAD_SECONDS,
  type Dashboard,
  type Destination,
} from './dashboard';
import { orReported } from './each-cluster';
import { listClusters, type RemoteCluster } from './find-cluster';
import { ClusterMatcher, noCluster } from './match-clusters';
import { settingEntries, settingFiles, uploadOf, type FilesUpload } from './upload';

export interface PullRequestOptions extends Destination, DiffOptions {
  pullRequest: string;
  cluster: string[];
  title?: string;
}

type Route = 'pull-requests' | 'pull-request-checks';

interface Sending {
  dashboard: Dashboard;
  comparison: Comparison;
  matcher: ClusterMatcher;
  /** The clusters on which an earlier push has left a change open. */
  open: ReadonlySet<string>;
  route: Route;
  options: PullRequestOptions;
}

export interface ClusterStanding {
  cluster: string;
  approved: boolean;
  text: string;
  status: string | null;
  url: string | null;
}

export function standingOf(
  { address }: Dashboard,
  cluster: string,
  { approved, text, change }: PullRequestReply,
): ClusterStanding {
  const url = change && `${address}/changes/${change.id}`;
  return { cluster, approved, text, status: change?.status ?? null, url };
}

export function printStandings(clusters: ClusterStanding[], { json }: { json?: boolean }): void {
  if (json) printJson({ clusters });
  else if (clusters.length === 0 && !process.exitCode)
    print(['No cluster’s inventory differs from the base.']);
  else
    print(clusters.map(({ cluster, text, url }) => `${cluster}: ${text} ${url ?? ''}`.trimEnd()));
}

/** The dashboard writes its commands for the cluster's own tag. */
function checkTag(
  { base, head }: Comparison,
  cluster: RemoteCluster,
  start: LoadedInventory,
  end: LoadedInventory,
): void {
  const [was, is] = [base.tagOf(start), head.tagOf(end)];
  if (is === undefined || is === cluster.tag || is === cluster.treatAs) return;
  const cause = `the repository names Kubespray ${is}, and ${cluster.name} is on ${cluster.tag}`;
  if (was === is) return warn([`warning: ${cause}.`]);
  throw new InputError({
    file: end.hostsPath,
    cause: `${cause}. Plan the upgrade in the dashboard, as a change of its own`,
  });
}

async function send(
  sending: Sending,
  { was, is }: Required<Pair>,
): Promise<ClusterStanding | undefined> {
  const { dashboard, comparison, matcher, open, route, options } = sending;
  const { base, head, repository } = comparison;
  const { profile } = comparison.options;
  const [start, end] = [
    attempt(() => base.load(was, profile)),
    attempt(() => head.load(is, profile)),
  ];
  if (end instanceof InputError) {
    // A fault that the branch did not bring is not its to fix.
    if (start instanceof InputError && !comparison.isTouched(is)) return undefined;
    throw end;
  }
  if (start instanceof InputError)
    throw new InputError({
      file: was,
      cause: 'the base cannot be read. Merge the repair on its own',
    });

  const cluster = matcher.find(was, base.inventoryPathOf(start, was));
  const entries = cluster ? await settingEntries(dashboard, cluster) : [];
  const filesOf = ({ top }: Tree, loaded: LoadedInventory): FilesUpload =>
    uploadOf(loaded, top, cluster ? settingFiles(loaded, { top, cluster, entries }) : new Map());
  const [from, to] = [filesOf(base, start), filesOf(head, end)];
  const isSame =
    JSON.stringify(from) === JSON.stringify(to) && base.tagOf(start) === head.tagOf(end);
  if (isSame && !(cluster && open.has(cluster.id))) return undefined;
  if (!cluster) throw noCluster(is);
  checkTag(comparison, cluster, start, end);
  printWarnings(end.warnings);

  const { pullRequest, title } = options;
  const json = { pullRequest, title, commit: repository.head().id, from, to };
  const reply = await dashboard
    .ask('POST', `/clusters/${cluster.id}/${route}`, pullRequestReplySchema, {
      json,
      timeoutSeconds: UPLOAD_SECONDS,
    })
    .catch(blaming(is));
  return standingOf(dashboard, cluster.name, reply);
}

export async function sendPullRequest(
  route: Route,
  options: PullRequestOptions,
): Promise<ClusterStanding[]> {
  const dashboard = dashboardAt(options);
  const clusters = await listClusters(dashboard);
  const query = new URLSearchParams({
    pullRequest: options.pullRequest,
    status: 'open',
    limit: '200',
  });
  const { items } = await dashboard.ask('GET', `/changes?${query}`, pageOf(changeSummarySchema));
  const open = new Set(items.map(({ cluster }) => cluster.id));

  return compareWithBase(options, async (comparison) => {
    const pairs = pairsOf(comparison);
    const matcher = new ClusterMatcher(
      clusters,
      options.cluster,
      pairs.flatMap(({ was, is }) => was ?? is ?? []),
    );
    const sending = { dashboard, comparison, matcher, open, route, options };
    const standings: ClusterStanding[] = [];
    // A new inventory has no cluster to change, and deleting one takes nothing off its hosts.
    for (const { was, is } of pairs) {
      if (was === undefined || is === undefined || matcher.isLeftOut(was)) continue;
      const standing = await orReported(is, () => send(sending, { was, is }));
      if (standing) standings.push(standing);
    }
    return standings;
  });
}
