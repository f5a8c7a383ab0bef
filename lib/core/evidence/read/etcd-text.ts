import type { EtcdObservation, EvidenceKind, Sighting } from '../../model';
import { etcdClusterOf } from '../endpoints';
import { parseQuantity } from '../quantity';
import { healthFact, hexOfDecimal, normalId } from './etcd-json';
import { cutShort } from './faults';

type EtcdSighting = Sighting<EtcdObservation>;
type Row = Partial<Record<string, string>>;

const MEMBER_COLUMNS = ['ID', 'STATUS', 'NAME', 'PEER ADDRS', 'CLIENT ADDRS', 'IS LEARNER'];
const STATUS_START = ['ENDPOINT', 'ID', 'VERSION'];
const STATUS_END = ['IS LEADER', 'IS LEARNER', 'RAFT TERM', 'RAFT INDEX', 'APPLIED', 'ERRORS'];
const STATUS_COLUMNS = [...STATUS_START, 'DB SIZE', ...STATUS_END];
const STATUS_COLUMNS_3_6 = [
  ...STATUS_START,
  ...['STORAGE VERSION', 'DB SIZE', 'IN USE', 'NOT IN USE', 'QUOTA'],
  ...STATUS_END,
];

const HEX = /^[\da-f]{1,16}$/i;
const URL = /^\w+:\/\/\S+:\d+$/;
const BOOLEAN = /^(true|false)$/;

const listIn = (cell = ''): string[] =>
  cell
    .split(',')
    .map((one) => one.trim())
    .filter(Boolean);

function member(row: Row): EtcdSighting {
  const peerUrls = listIn(row['PEER ADDRS']);
  const isWhole =
    HEX.test(row.ID ?? '') &&
    peerUrls.length > 0 &&
    peerUrls.every((url) => URL.test(url)) &&
    BOOLEAN.test(row['IS LEARNER'] ?? '');
  if (!isWhole) throw cutShort('etcd-members', 'a member’s line is not whole');
  const item = {
    id: normalId(row.ID!),
    name: row.STATUS === 'unstarted' ? '' : (row.NAME ?? ''),
    peerUrls,
    clientUrls: listIn(row['CLIENT ADDRS']),
    learner: row['IS LEARNER'] === 'true',
  };
  return { kind: 'etcd-members', cluster: etcdClusterOf(peerUrls), items: [item] };
}

function health(endpoint: string, healthy: boolean, error?: string): EtcdSighting {
  const items = [healthFact(endpoint, healthy, error)];
  return { kind: 'etcd-health', cluster: etcdClusterOf([endpoint]), items };
}

function status(row: Row): EtcdSighting {
  const dbBytes = parseQuantity(row['DB SIZE']?.replace(/ |B$/g, '') ?? '');
  if (dbBytes === undefined || !HEX.test(row.ID ?? '') || !BOOLEAN.test(row['IS LEADER'] ?? '')) {
    throw cutShort('etcd-status', 'an endpoint’s line is not whole');
  }
  const item = {
    endpoint: row.ENDPOINT!,
    id: normalId(row.ID!),
    version: row.VERSION!,
    dbBytes: Math.round(dbBytes),
    leader: row['IS LEADER'] === 'true',
    errors: row.ERRORS ? [row.ERRORS] : [],
  };
  return { kind: 'etcd-status', cluster: etcdClusterOf([item.endpoint]), items: [item] };
}

function rowOf(columns: readonly string[], cells: readonly string[]): Row {
  return Object.fromEntries(columns.map((column, index) => [column, cells[index]]));
}

const cellsOfPlain = (line: string): string[] => `${line} `.split(/, /).map((cell) => cell.trim());

function plainStatus(line: string): EtcdSighting {
  const cells = cellsOfPlain(line);
  const columns = /B$/.test(cells[3] ?? '') ? STATUS_COLUMNS : STATUS_COLUMNS_3_6;
  const errors = cells.slice(columns.length - 1).filter((cell) => /alarm:|etcdserver/.test(cell));
  return status({ ...rowOf(columns, cells), ERRORS: errors.join(', ') });
}

/** One line of etcdctl's default output. */
export function readEtcdLine(line: string): EtcdSighting | undefined {
  if (/^([\da-f]{1,16}, (un)?started\b|[\da-f]{13,16},( [a-z]*)?$)/i.test(line)) {
    return member(rowOf(MEMBER_COLUMNS, cellsOfPlain(line)));
  }
  if (/^\S+:\d+, [\da-f]{1,16}, \d+\.\d+/.test(line)) return plainStatus(line);

  const verdict = /^(\S+:\d+) is (healthy|unhealthy)\b:? *(.*)/.exec(line);
  if (verdict) {
    return verdict[2] === 'healthy'
      ? health(verdict[1]!, true)
      : health(verdict[1]!, false, verdict[3]);
  }
  const silent = /^Failed to get the status of endpoint (\S+) \((.*)\)/.exec(line);
  if (silent) {
    const items = [{ ...healthFact(silent[1]!, false, silent[2]), silent: true }];
    return { kind: 'etcd-health', cluster: etcdClusterOf([silent[1]!]), items };
  }

  const alarm = /^(?:memberID:\s*(\d{1,20})\s+)?alarm:\s*([A-Z]+)$/.exec(line);
  if (!alarm) return undefined;
  const items = [{ member: alarm[1] ? hexOfDecimal(alarm[1]) : null, alarm: alarm[2]! }];
  return { kind: 'etcd-alarms', cluster: null, items };
}

export const isTableLine = (line: string): boolean => /^(\+-[-+]*$|\| )/.test(line);

function kindOfTable(columns: readonly string[]): EvidenceKind | undefined {
  if (columns.includes('PEER ADDRS')) return 'etcd-members';
  if (columns[0] !== 'ENDPOINT') return undefined;
  if (columns.includes('HEALTH')) return 'etcd-health';
  return columns.includes('DB SIZE') ? 'etcd-status' : undefined;
}

/** The lines of one `-w table` output. Empty for a table of another kind. */
export function readEtcdTable(lines: readonly string[]): EtcdSighting[] {
  const [columns = [], ...cells] = lines
    .filter((line) => line.startsWith('|'))
    .map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  const kind = kindOfTable(columns);
  if (!kind && columns.some((cell) => URL.test(cell))) {
    throw cutShort(undefined, 'the table has lost its headings');
  }
  if (!kind) return [];
  // The top of the next table is no end of this one.
  const borders = new Set(lines.filter((line) => line.startsWith('+')));
  if (
    borders.size > 1 ||
    !lines.at(-1)!.startsWith('+') ||
    (cells.length === 0 && lines.length < 4)
  ) {
    throw cutShort(kind, 'the table has no closing line');
  }
  if (cells.some((row) => row.length !== columns.length)) {
    throw cutShort(kind, 'a row of the table is not whole');
  }

  const rows: Row[] = [];
  for (const row of cells) {
    // A long cell is wrapped onto further lines, whose first cell is empty.
    const above = row[0] === '' ? rows.pop() : undefined;
    const joined = columns.map((column, index) => `${above?.[column] ?? ''} ${row[index]}`.trim());
    rows.push(rowOf(columns, joined));
  }
  if (kind === 'etcd-members') return rows.map((row) => member({ 'IS LEARNER': 'false', ...row }));
  if (kind === 'etcd-status') return rows.map(status);
  if (!rows.every((row) => BOOLEAN.test(row.HEALTH ?? ''))) {
    throw cutShort(kind, 'a row of the table is not whole');
  }
  return rows.map((row) => health(row.ENDPOINT!, row.HEALTH === 'true', row.ERROR));
}
