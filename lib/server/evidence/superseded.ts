// A cluster that posts from cron must not pile up evidence. Dropping what is found here changes no report.
import { inTimeOrder, qualifiedName } from '@/lib/core/evidence/live/newest';
import type { EvidenceUse, Listing, Observation } from '@/lib/core/model/evidence';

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
  if (!('cluster' in later && 'cluster' in earlier)) return true;
  return (
    later.cluster === earlier.cluster &&
    (earlier.clusterId === undefined || earlier.clusterId === later.clusterId) &&
    includesAll(endpointsOf(later), endpointsOf(earlier))
  );
}

/** Those of which a later one says everything anew. `uses` is from the report on all of them. */
export function superseded(all: readonly Observation[], uses: EvidenceUse[]): Set<Observation> {
  const ordered = inTimeOrder(all);
  return new Set(
    ordered.filter((earlier, index) =>
      ordered.slice(index + 1).some((later) => covers(later, earlier, uses)),
    ),
  );
}
