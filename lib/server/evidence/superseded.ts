// A cluster that posts from cron must not pile up evidence. Dropping what is found here changes no report.
import { isDeepStrictEqual } from 'node:util';
import {
  etcdClustersOf,
  inTimeOrder,
  isBefore,
  isFailedLook,
  isOfEtcd,
  observeCluster,
  qualifiedName,
  SAME_LOOK_MS,
  type LiveEtcd,
} from '@/lib/core/evidence';
import { describeCluster, findRelease } from '@/lib/core/inventory';
import type { ClusterRequest, EvidenceUse, Listing, Observation } from '@/lib/core/model';

function includesAll(later: string[], earlier: string[]): boolean {
  const known = new Set(later);
  return earlier.every((key) => known.has(key));
}

/** A table of Nodes has no labels or addresses, so it leaves those of earlier JSON in use. */
function detailOf(one: Observation): number {
  if (one.kind !== 'nodes') return 0;
  if (one.items.some(({ scheduling }) => scheduling)) return 2;
  return one.items.some(({ addresses }) => addresses) ? 1 : 0;
}

function listingCovers(later: Listing, earlier: Listing, uses: EvidenceUse[]): boolean {
  if (detailOf(later) < detailOf(earlier)) return false;
  const use = uses.find(({ kind }) => kind === later.kind);
  const wasTakenAsFull = use?.complete && use.at === later.at && earlier.at !== later.at;
  if (later.scope === 'all' || wasTakenAsFull) return true;
  return (
    earlier.scope === 'some' &&
    includesAll(later.items.map(qualifiedName), earlier.items.map(qualifiedName))
  );
}

function endpointsOf(one: Observation): string[] {
  const isPerMember = one.kind === 'etcd-health' || one.kind === 'etcd-status';
  return isPerMember ? one.items.map(({ endpoint }) => endpoint) : [];
}

function covers(later: Observation, earlier: Observation, uses: EvidenceUse[]): boolean {
  if (later.kind !== earlier.kind) return false;
  if ('scope' in later && 'scope' in earlier) return listingCovers(later, earlier, uses);
  if (later.kind === 'certificate-expiry') return isBefore(earlier.at, later.at, SAME_LOOK_MS);
  if (!('cluster' in later && 'cluster' in earlier)) return true;
  if (later.kind === 'etcd-health' && (isFailedLook(later) || isFailedLook(earlier))) {
    return (later.cluster ?? 'main') === (earlier.cluster ?? 'main');
  }
  return (
    later.cluster === earlier.cluster &&
    (earlier.clusterId === undefined || earlier.clusterId === later.clusterId) &&
    includesAll(endpointsOf(later), endpointsOf(earlier))
  );
}

/** As many of `candidates` as can go, oldest first, on top of those that are `gone` already. */
function spare(
  candidates: readonly Observation[],
  gone: readonly Observation[],
  canGo: (observations: readonly Observation[]) => boolean,
): readonly Observation[] {
  if (candidates.length === 0 || canGo([...gone, ...candidates])) return [...gone, ...candidates];
  if (candidates.length === 1) return gone;
  const half = Math.floor(candidates.length / 2);
  return spare(candidates.slice(half), spare(candidates.slice(0, half), gone, canGo), canGo);
}

/** A look at etcd also speaks by whom it leaves out or fails to reach, so each loss is tried. */
function sparedOfEtcd(
  { inventory, tag, treatAs, evidence = [] }: ClusterRequest,
  candidates: readonly Observation[],
): readonly Observation[] {
  const cluster = describeCluster(inventory, findRelease(tag, treatAs));
  const relevant = evidence.filter((one) => isOfEtcd(one) || one.kind === 'nodes');
  const etcdWithout = (observations: readonly Observation[]): LiveEtcd[] => {
    const gone = new Set(observations);
    const left = relevant.filter((one) => !gone.has(one));
    return etcdClustersOf(observeCluster(cluster, { evidence: left }));
  };
  const withAll = etcdWithout([]);
  return spare(candidates, [], (gone) => isDeepStrictEqual(etcdWithout(gone), withAll));
}

/** Those of which a later one says everything anew. `uses` is from the report on all of them. */
export function superseded(request: ClusterRequest, uses: EvidenceUse[]): Observation[] {
  const ordered = inTimeOrder(request.evidence ?? []);
  const covered = ordered.filter((earlier, index) =>
    ordered.slice(index + 1).some((later) => covers(later, earlier, uses)),
  );
  return [
    ...covered.filter((one) => !isOfEtcd(one)),
    ...sparedOfEtcd(request, covered.filter(isOfEtcd)),
  ];
}
