import { isIpAddress } from '../../inventory';
import { EVIDENCE_KINDS, type EvidenceKind, type NodeFact, type Sighting } from '../../model';
import { normalAddress } from '../endpoints';
import { readEtcdLine } from './etcd-text';
import { readExpiry } from './expiry';
import { cutShort } from './faults';
import { plainVersion } from './kube-fields';

const NODE_HEADINGS = /^NAME\s+STATUS\s+ROLES\s+AGE\s+VERSION\b/;
const DEFAULT_COLUMNS = 5;
// Where several kinds are asked for, kubectl writes each name as node/NAME.
const NODE_ROW =
  /^(?:node\/)?([^\s/]+)\s+((?:Ready|NotReady|Unknown)(?:,SchedulingDisabled)?)(?:\s+|$)(.*)/;
// Ansible's log file puts the time and "ansible |" before each line.
const RECAP_ROW = /(?:^|\| )(\S+)\s+: ok=\d/;

/** The number of columns that a row must at least have, if this line heads `kubectl get nodes`. */
export function nodeTableWidth(line: string): number | undefined {
  if (!NODE_HEADINGS.test(line)) return undefined;
  // Columns of labels may be empty, so they do not count.
  return line.split(/\s+/).indexOf('CONTAINER-RUNTIME') + 1 || DEFAULT_COLUMNS;
}

/** Without its headings (`width`), a row counts only if it has all of the default columns. */
export function readNodeRow(line: string, width: number | undefined): NodeFact | undefined {
  const [, name, status, rest = ''] = NODE_ROW.exec(line) ?? [];
  if (name === undefined || status === undefined) return undefined;
  const [roles = '', , version = '', ...more] = rest.split(/\s+/);
  if (!/^v\d+\.\d+\.\d+/.test(version) || more.length + DEFAULT_COLUMNS < (width ?? 0)) {
    if (width === undefined) return undefined;
    throw cutShort('nodes', `the row of ${name} is not whole`);
  }
  const addresses = more.slice(0, 2).filter(isIpAddress).map(normalAddress);
  // The wide table ends with OS-IMAGE, which has blanks in it, the kernel and the runtime.
  const os = more.slice(2, -2).join(' ');
  const runtime = /^([\w-]+):\/\//.exec(more.at(-1) ?? '')?.[1];
  return {
    name,
    state: status.startsWith('Ready') ? 'ready' : 'not-ready',
    cordoned: status.endsWith('SchedulingDisabled'),
    controlPlane: /(^|,)(control-plane|master)(,|$)/.test(roles),
    version: plainVersion(version),
    ...(addresses.length > 0 && { addresses }),
    ...(runtime && { os, runtime }),
  };
}

function readRecapRow(line: string): Sighting | undefined {
  const host = RECAP_ROW.exec(line)?.[1];
  if (host === undefined) return undefined;
  const count = (name: string): number => {
    const digits = new RegExp(`\\b${name}=(\\d+)`).exec(line)?.[1];
    if (digits === undefined) throw cutShort(undefined, `the recap of ${host} has no ${name}=`);
    return Number(digits);
  };
  const row = {
    host,
    ok: count('ok'),
    changed: count('changed'),
    unreachable: count('unreachable'),
    failed: count('failed'),
    ignored: line.includes('ignored=') ? count('ignored') : 0,
  };
  return { kind: 'recap', items: [row] };
}

function readCertificateNames(line: string): Sighting | undefined {
  if (!/^(DNS|IP Address):\S/.test(line)) return undefined;
  const names = [...line.matchAll(/(?:DNS|IP Address):([^,\s]+)/g)];
  return { kind: 'certificate', items: names.map(([, name]) => normalAddress(name!)) };
}

function readServerVersion(line: string): Sighting | undefined {
  const version = /^Server Version:.*?v(\d+\.\d+\.\d+)/.exec(line)?.[1];
  return version === undefined ? undefined : { kind: 'kube-version', server: version };
}

/** A line that means something on its own. */
export function readLine(line: string): Sighting | undefined {
  return (
    readEtcdLine(line) ??
    readRecapRow(line) ??
    readCertificateNames(line) ??
    readExpiry(line) ??
    readServerVersion(line)
  );
}

const TOO_THIN: [RegExp, EvidenceKind, string][] = [
  [
    /^(NAMESPACE\s+)?NAME\s+READY\s+STATUS\s+RESTARTS/,
    'pods',
    'A table of pods has no labels or requests',
  ],
  [/^(NAMESPACE\s+)?NAME\s+MIN AVAILABLE/, 'budgets', 'A table of budgets has no selectors'],
  [/^NAME\s+CAPACITY\s+ACCESS MODES/, 'volumes', 'A table of volumes does not say where they are'],
  [/^NAME\s+ATTACHER\s+PV/, 'attachments', 'A table of volume attachments is not read'],
  [/^Roles:\s{2,}\S/, 'nodes', 'The output of kubectl describe is not read'],
  [/^"(ClusterID|MemberID)" : \d/, 'etcd-members', 'The output of etcdctl -w fields is not read'],
  [
    /^Kubernetes (control plane|master) is running at/,
    'cluster-info',
    '`kubectl cluster-info` prints your own kubeconfig’s address, not the one that joining hosts get',
  ],
];

/** What to run instead, for output that is known but does not say enough. */
export function adviceFor(line: string): string | undefined {
  const [, kind, reason] = TOO_THIN.find(([pattern]) => pattern.test(line)) ?? [];
  return kind && `${reason}. Run \`${EVIDENCE_KINDS[kind].command}\`.`;
}
