// Runs in a worker's network for as long as a change lasts, and prints what it sees as JSON lines.
import { readdirSync, readFileSync } from 'node:fs';
import { Agent, request, type RequestOptions } from 'node:https';
import { basename } from 'node:path';

export interface WatchSettings {
  /** The worker's kubelet.conf, whose server is the route under test. */
  kubeletConfig: string;
  api: { ca: string; cert: string; key: string };
  etcd: { ca: string; cert: string; key: string };
  /** The address of each host that is or may become an etcd member. */
  addresses: Record<string, string>;
  /** Whose member list is believed: a member that stays. */
  witness: string;
  /** The last part of the run's cgroup path. Each node's processes are below it. */
  cgroup: string;
}

export type Seen = { at: number } & (
  | { type: 'write'; number: number; milliseconds: number; error?: string }
  | { type: 'started' | 'stopped'; host: string; program: string }
  | { type: 'etcd'; voters: string[]; up: string[] }
);

const WRITE_EVERY_MS = 1000;
const WRITE_TIMEOUT_MS = 5000;
const LOOK_EVERY_MS = 250;
// A process may still exec what we look for this many looks after its birth.
const LOOKS_AT_A_NEW_PROCESS = 8;

const settings: WatchSettings = JSON.parse(readFileSync(process.argv[2]!, 'utf8'));
const report = (seen: Seen): void => console.log(JSON.stringify(seen));

function ask(url: string, options: RequestOptions, body: object): Promise<string> {
  return new Promise((resolve, reject) => {
    const sent = request(url, options, (response) => {
      const status = response.statusCode!;
      response.toArray().then((chunks) => {
        if (status < 300) resolve(Buffer.concat(chunks).toString());
        else reject(new Error(`HTTP ${status}`));
      }, reject);
    });
    sent.on('error', reject).end(JSON.stringify(body));
  });
}

/** Each write has a connection of its own and one try, so that nothing hides a gap. */
async function write(number: number): Promise<void> {
  const at = Date.now();
  const server = /server: (\S+)/.exec(readFileSync(settings.kubeletConfig, 'utf8'))?.[1];
  const options = {
    ...settings.api,
    method: 'PATCH',
    agent: false,
    headers: { 'Content-Type': 'application/merge-patch+json' },
    signal: AbortSignal.timeout(WRITE_TIMEOUT_MS),
  };
  const url = `${server}/api/v1/namespaces/default/configmaps/observer`;
  const error = await ask(url, options, { data: { [number]: '' } }).then(
    () => undefined,
    (fault: NodeJS.ErrnoException) =>
      fault.name === 'AbortError' ? 'timed out' : (fault.code ?? fault.message),
  );
  report({ type: 'write', at, number, milliseconds: Date.now() - at, error });
}

function programOf(words: string[], cgroup: string): string | undefined {
  const name = basename(words[0] ?? '');
  if (words.includes('--version')) return undefined;
  if (name === 'etcd' && cgroup.includes('etcd-events')) return 'etcd-events';
  if (words[0]?.startsWith('nginx: master')) return 'proxy';
  if (name === 'containerd' && !cgroup.includes('containerd.service')) return undefined;
  return ['etcd', 'kube-apiserver', 'containerd'].find((program) => program === name);
}

function identify(pid: string): { host: string; program: string } | undefined {
  try {
    const cgroup = /^0::(.*)/m.exec(readFileSync(`/proc/${pid}/cgroup`, 'utf8'))![1]!;
    const host = cgroup.split(`/${settings.cgroup}/`)[1]?.split('/')[0];
    const program = programOf(readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0'), cgroup);
    return host && program && host !== 'controller' ? { host, program } : undefined;
  } catch {
    // It ended while we looked.
    return undefined;
  }
}

const watched = new Map<string, { host: string; program: string }>();
let looks = new Map<string, number>();

function lookAtProcesses(): void {
  const at = Date.now();
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  looks = new Map(pids.map((pid) => [pid, (looks.get(pid) ?? 0) + 1]));
  for (const [pid, known] of watched) {
    if (looks.has(pid)) continue;
    watched.delete(pid);
    report({ type: 'stopped', at, ...known });
  }
  for (const [pid, count] of looks) {
    const found = count <= LOOKS_AT_A_NEW_PROCESS && !watched.has(pid) && identify(pid);
    // A fork looks like its parent until it execs.
    if (!found || pidOf(found.host, found.program)) continue;
    watched.set(pid, found);
    report({ type: 'started', at, ...found });
  }
}

function pidOf(host: string, program: string): string | undefined {
  return [...watched].find(([, one]) => one.host === host && one.program === program)?.[0];
}

const etcdAgent = new Agent({ ...settings.etcd, keepAlive: true });
/** A member is up from its process's first answer, so a slow answer later is no outage. */
const answered = new Set<string>();
const asking = new Set<string>();
let voters: string[] | undefined;
let lastReport = '';

async function askMember(host: string, pid: string): Promise<void> {
  const url = `https://${settings.addresses[host]}:2379/v3/cluster/member/list`;
  const options = { method: 'POST', agent: etcdAgent, signal: AbortSignal.timeout(2000) };
  const members: { peerURLs: string[]; isLearner?: boolean }[] = JSON.parse(
    await ask(url, options, {}),
  ).members;
  answered.add(pid);
  if (host !== settings.witness) return;
  const hostAt = (address: string): string =>
    Object.keys(settings.addresses).find((name) => settings.addresses[name] === address) ?? address;
  voters = members
    .filter(({ isLearner }) => !isLearner)
    .map(({ peerURLs }) => hostAt(new URL(peerURLs[0]!).hostname))
    .sort();
}

function lookAtEtcd(): void {
  for (const host of Object.keys(settings.addresses)) {
    const pid = pidOf(host, 'etcd');
    if (!pid || asking.has(pid) || (answered.has(pid) && host !== settings.witness)) continue;
    asking.add(pid);
    askMember(host, pid)
      .catch(() => {})
      .finally(() => asking.delete(pid));
  }
  if (!voters) return;
  const up = voters.filter((host) => answered.has(pidOf(host, 'etcd') ?? ''));
  const state = JSON.stringify([voters, up]);
  if (state !== lastReport) report({ type: 'etcd', at: Date.now(), voters, up });
  lastReport = state;
}

let written = 0;
const timers = [
  setInterval(() => write(++written), WRITE_EVERY_MS),
  setInterval(() => {
    lookAtProcesses();
    lookAtEtcd();
  }, LOOK_EVERY_MS),
];
// It stops when its input ends, once the last write has its answer.
process.stdin.resume().on('end', () => timers.forEach(clearInterval));
