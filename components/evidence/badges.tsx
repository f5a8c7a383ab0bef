import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EtcdMemberReport, EtcdReport, NodeReport } from '@/lib/core/model';
import { Badge, type Tone } from '../ui/status';

interface Look {
  word: string;
  tone: Tone;
}

/** Old good news is not green. Old bad news stays as it was. */
function SeenBadge({ word, tone, stale }: Look & { stale?: boolean }): ReactNode {
  if (!stale || tone !== 'good') return <Badge word={word} tone={tone} />;
  return <Badge word={`Was ${word.toLowerCase()}`} tone="neutral" icon={History} />;
}

const ETCD: Record<EtcdReport['state'], Look> = {
  healthy: { word: 'Healthy', tone: 'good' },
  degraded: { word: 'Degraded', tone: 'warn' },
  'at-risk': { word: 'At risk', tone: 'bad' },
  alarm: { word: 'Alarm', tone: 'bad' },
  lost: { word: 'Quorum lost', tone: 'bad' },
  unknown: { word: 'Unknown', tone: 'neutral' },
};

export function EtcdBadge({ state, stale }: Pick<EtcdReport, 'state' | 'stale'>): ReactNode {
  return <SeenBadge {...ETCD[state]} stale={stale} />;
}

const MEMBER: Record<EtcdMemberReport['health'], Look> = {
  healthy: ETCD.healthy,
  unhealthy: { word: 'Unhealthy', tone: 'bad' },
  unknown: ETCD.unknown,
};

export function MemberBadge({
  member: { health, started },
  stale,
}: {
  member: EtcdMemberReport;
  stale: boolean;
}): ReactNode {
  const neverStarted = started === false && health === 'unhealthy';
  return (
    <SeenBadge {...MEMBER[health]} {...(neverStarted && { word: 'Unstarted' })} stale={stale} />
  );
}

const NODE: Record<NodeReport['state'] | 'missing', Look> = {
  ready: { word: 'Ready', tone: 'good' },
  'not-ready': { word: 'Not ready', tone: 'bad' },
  silent: { word: 'Not reporting', tone: 'bad' },
  missing: { word: 'No Node', tone: 'warn' },
};

export function NodeBadge({
  state,
  stale,
}: {
  state: keyof typeof NODE;
  stale: boolean;
}): ReactNode {
  return <SeenBadge {...NODE[state]} stale={stale} />;
}
