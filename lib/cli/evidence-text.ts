import { timeText } from '@/lib/core/evidence';
import {
  counted,
  type ClusterReport,
  type DrainForecast,
  type EtcdMemberReport,
  type EtcdReport,
  type Incident,
} from '@/lib/core/model';

function table(rows: readonly string[][]): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]!.length));
  return rows.map((row) =>
    `  ${row.map((cell, column) => cell.padEnd(width(column))).join('  ')}`.trimEnd(),
  );
}

function memberCells(member: EtcdMemberReport): string[] {
  const notes = [
    member.leader && 'leader',
    member.learner && 'learner',
    member.started === false && 'unstarted',
    member.version,
    member.dbBytes !== null && `${(member.dbBytes / 1e6).toFixed(1)} MB`,
  ];
  const { host, id, name, peerUrl, health } = member;
  return [
    host ?? '(no host)',
    id ?? '',
    member.nameGuessed ? `${name} (guessed)` : (name ?? ''),
    peerUrl ?? '',
    health,
    notes.filter(Boolean).join(', '),
  ];
}

function etcdLines(name: string, { headline, stale, members }: EtcdReport): string[] {
  return [
    '',
    `${name}: ${headline}${stale ? ' (by old evidence)' : ''}.`,
    ...table(members.map(memberCells)),
  ];
}

function incidentLines({ quorum, doNot, next, afterwards }: Incident): string[] {
  return [
    '',
    `Is there quorum? ${quorum}`,
    ...doNot,
    `Next, as root on ${next.on}. ${next.why}`,
    `    ${next.command}`,
    ...afterwards.map((line) => `- ${line}`),
  ];
}

export function liveLines({ etcd, live }: ClusterReport): string[] {
  const uses = live.evidence.map(({ label, at, complete, stale }) => [
    label,
    timeText(at),
    [!complete && 'partial', stale && 'old'].filter(Boolean).join(', '),
  ]);
  return [
    ...etcdLines('etcd', etcd),
    ...(live.eventsEtcd ? etcdLines('Events etcd', live.eventsEtcd) : []),
    ...(live.incident ? incidentLines(live.incident) : []),
    '',
    'Evidence:',
    ...table(uses),
  ];
}

export function forecastLines(forecast: DrainForecast | undefined): string[] {
  if (!forecast) return [];
  const rows = forecast.nodes.map(({ host, moves, unplaced, stalls, stuck = [], losses }) => [
    host,
    `${counted(moves.length, 'pod')} to move`,
    `${unplaced.length} without room`,
    `${counted(stalls.length, 'budget')} in the way`,
    `${losses.length} lost`,
    stuck.length > 0 ? `${stuck.length} stuck Terminating` : '',
  ]);
  return [
    '',
    `Drain forecast${forecast.unseen.length > 0 ? ', from partial evidence' : ''}:`,
    ...table(rows),
    'It does not model:',
    ...forecast.notModelled.map((line) => `  - ${line}`),
  ];
}
