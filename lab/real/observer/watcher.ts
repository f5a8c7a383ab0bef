// Runs in the controller's network for as long as a change lasts, and watches processes and etcd.
import { readdirSync, readFileSync } from 'node:fs';
import { Agent } from 'node:https';
import { basename } from 'node:path';
import { ask, repeat, report, type WatchSettings } from './seen';

const LOOK_EVERY_MS = 250;
// A process may still exec what we look for this many looks after its birth.
const LOOKS_AT_A_NEW_PROCESS = 8;

const settings: WatchSettings = JSON.parse(readFileSync(process.argv[2]!, 'utf8'));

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
let learners: string[] = [];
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
  const hostsOf = (areLearners: boolean): string[] =>
    members
      .filter(({ isLearner = false }) => isLearner === areLearners)
      .map(({ peerURLs }) => hostAt(new URL(peerURLs[0]!).hostname))
      .sort();
  voters = hostsOf(false);
  // Only a learner that is in step gets promoted. It votes at once, but may serve no client for 15 s.
  for (const promoted of voters.filter((one) => learners.includes(one))) {
    const itsPid = pidOf(promoted, 'etcd');
    if (itsPid) answered.add(itsPid);
  }
  learners = hostsOf(true);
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

repeat(LOOK_EVERY_MS, () => {
  lookAtProcesses();
  lookAtEtcd();
});
