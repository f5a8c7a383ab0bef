import type { EtcdClusterName } from '../../inventory';
import {
  DEFAULT_MAX_EVIDENCE_AGE_MINUTES,
  EVIDENCE_KINDS,
  type ApiServerFact,
  type Cluster,
  type EtcdClusterIds,
  type EvidenceKind,
  type EvidenceRequest,
  type EvidenceUse,
  type ObservationOf,
  type RecapRow,
} from '../../model';
import { etcdClusterFor, isOfEtcd, refuseForeignEvidence } from '../cluster-ids';
import { liveEtcd, type LiveEtcd } from './etcd';
import { liveExpiries, type Expiries } from './expiry';
import { inTimeOrder, mergeListings, ofKind, oldest, type Merged } from './newest';
import { liveNodes, type LiveNodes } from './nodes';
import { hostsWithBarePods, liveWorkloads, type Workloads } from './workloads';

interface Facts extends Workloads {
  ids: EtcdClusterIds;
  etcd: LiveEtcd;
  eventsEtcd: LiveEtcd | undefined;
  nodes: LiveNodes;
  /** Hosts that run a pod which no controller manages. */
  withBarePods: Set<string>;
  apiServers: Merged<ApiServerFact>;
  version: ObservationOf<'kube-version'> | undefined;
  clusterInfo: ObservationOf<'cluster-info'> | undefined;
  kubeadmConfig: ObservationOf<'kubeadm-config'> | undefined;
  /** An API server's. */
  certificate: ObservationOf<'certificate'> | undefined;
  expiries: Expiries | undefined;
  /** Each host's line in the newest Ansible recap that has one. */
  recaps: ReadonlyMap<string, RecapRow & { at: string }>;
}

/** The newest word on everything that has been seen, matched to the inventory's hosts. */
export interface Live extends Facts {
  uses: EvidenceUse[];
  maxAgeMinutes: number;
  now: string | undefined;
  isStale(at: string | null | undefined): boolean;
}

export function etcdClustersOf({ etcd, eventsEtcd }: Facts): LiveEtcd[] {
  return eventsEtcd ? [etcd, eventsEtcd] : [etcd];
}

interface Use {
  kind: EvidenceKind;
  at: string | undefined;
  complete?: boolean;
  prefix?: string;
}

function etcdUses({ which, members, confirmedAt, alarmsAt }: LiveEtcd): Use[] {
  const prefix = which === 'events' ? 'events ' : '';
  // A dead member gives no new status, and its last one must not age the others'.
  const living = members.filter(({ health, answers }) => health !== 'unhealthy' || answers);
  const statusTimes = living.map(({ statusAt }) => statusAt);
  return [
    { kind: 'etcd-members', prefix, at: confirmedAt },
    {
      kind: 'etcd-health',
      prefix,
      at: oldest(members.map(({ healthAt }) => healthAt)),
      complete: members.every(({ health, learner }) => health !== 'unknown' || learner),
    },
    { kind: 'etcd-status', prefix, at: oldest(statusTimes), complete: !statusTimes.includes(null) },
    { kind: 'etcd-alarms', prefix, at: alarmsAt },
  ];
}

function usesOf(facts: Facts): Use[] {
  const listings = ['nodes', 'pods', 'budgets', 'volumes', 'attachments'] as const;
  return [
    ...etcdClustersOf(facts).flatMap(etcdUses),
    ...listings.map((kind) => ({ kind, at: facts[kind].at, complete: facts[kind].complete })),
    { kind: 'api-servers', at: facts.apiServers.at, complete: facts.apiServers.complete },
    { kind: 'kube-version', at: facts.version?.at },
    { kind: 'cluster-info', at: facts.clusterInfo?.at },
    { kind: 'kubeadm-config', at: facts.kubeadmConfig?.at },
    { kind: 'certificate', at: facts.certificate?.at },
    { kind: 'certificate-expiry', at: facts.expiries?.at },
  ];
}

/** Throws InputError where the evidence is from more than one cluster. */
export function observeCluster(cluster: Cluster, request: EvidenceRequest): Live {
  const { now, maxEvidenceAgeMinutes: maxAgeMinutes = DEFAULT_MAX_EVIDENCE_AGE_MINUTES } = request;
  const observations = inTimeOrder(request.evidence ?? []);
  const ids = refuseForeignEvidence(observations);
  const nodes = liveNodes(cluster, ofKind(observations, 'nodes'));
  const etcdOf = (which: EtcdClusterName): LiveEtcd =>
    liveEtcd(
      cluster,
      nodes,
      which,
      observations.filter((one) => isOfEtcd(one) && etcdClusterFor(one, ids) === which),
    );
  const workloads = liveWorkloads(observations, nodes);
  const facts: Facts = {
    ids,
    etcd: etcdOf('main'),
    eventsEtcd: cluster.settings.eventsCluster ? etcdOf('events') : undefined,
    nodes,
    ...workloads,
    withBarePods: hostsWithBarePods(cluster, nodes, workloads.pods.items),
    apiServers: mergeListings(
      ofKind(observations, 'api-servers'),
      ({ items }) => items.length >= cluster.roles['control-plane'].length,
    ),
    version: ofKind(observations, 'kube-version').at(-1),
    clusterInfo: ofKind(observations, 'cluster-info').at(-1),
    kubeadmConfig: ofKind(observations, 'kubeadm-config').at(-1),
    certificate: ofKind(observations, 'certificate').findLast(({ items }) =>
      items.includes('kubernetes.default'),
    ),
    expiries: liveExpiries(observations),
    recaps: new Map(
      ofKind(observations, 'recap').flatMap(({ items, at }) =>
        items.map((row) => [row.host, { ...row, at }]),
      ),
    ),
  };

  // Without `now` no evidence can be shown to be fresh.
  const isStale: Live['isStale'] = (at) =>
    typeof at === 'string' && !(Date.parse(now ?? '') - Date.parse(at) <= maxAgeMinutes * 60_000);
  const uses = usesOf(facts).flatMap(({ kind, at, complete = true, prefix = '' }) =>
    at === undefined
      ? []
      : [{ kind, label: prefix + EVIDENCE_KINDS[kind].label, at, complete, stale: isStale(at) }],
  );
  return { ...facts, uses, maxAgeMinutes, now, isStale };
}
