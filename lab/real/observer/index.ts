// The observer's verdict on a change.
import { appendFileSync, existsSync } from 'node:fs';
import { HOSTS_FILE, KUBESPRAY, onController, PLAYBOOK } from '../controller';
import { addressOf, CONTROLLER, lastComplaint, type Machines } from '../machines';
import { hostsOf, type Layout } from '../shapes';
import { getAll, whyNotWorking } from './cluster';
import { findLeftovers } from './leftovers';
import {
  restartsIn,
  secondsWithoutQuorum,
  stepAt,
  timelineComplaints,
  type Promised,
  type Restart,
  type Timed,
} from './timeline';
import type { Seen } from './seen';

const FURTHER_WORKER = 'w9';
const PATIENCE_SECONDS = 240;

export interface Observation {
  writes: number;
  failedWrites: { step: string; error: string }[];
  slowestWriteSeconds: number;
  secondsWithoutQuorum: number;
  restarts: Restart[];
  /** Each state of etcd, as "up of voters". */
  etcd: { step: string; voters: string; up: number }[];
  leftovers: string[];
  /** None means that the observer is content. */
  complaints: string[];
}

export interface Watched {
  before: Layout;
  after: Layout;
  plan: Promised;
  steps: Timed[];
  seen: Seen[];
}

export function untilWorking(
  machines: Machines,
  layout: Layout,
  seconds = PATIENCE_SECONDS,
): Promise<string | undefined> {
  const since = new Date();
  return lastComplaint(seconds, () => whyNotWorking(machines, layout, since));
}

async function missingWrites(machines: Machines, { after, seen }: Watched): Promise<string[]> {
  type ConfigMap = { metadata: { name: string }; data?: Record<string, string> };
  const configMaps = await getAll<ConfigMap>(machines, after, 'configmaps');
  const stored = configMaps.find(({ metadata }) => metadata.name === 'observer')?.data ?? {};
  const acknowledged = seen.filter((one) => one.type === 'write').filter(({ error }) => !error);
  if (acknowledged.length === 0) return ['No write was acknowledged'];
  const missing = acknowledged.filter(({ number }) => !(number in stored));
  return missing.map(({ number }) => `Write ${number} was acknowledged, and is missing`);
}

/** What was seen during the change, and the cluster as the change left it. */
export async function observe(
  machines: Machines,
  watched: Watched,
  patience = PATIENCE_SECONDS,
): Promise<Observation> {
  const { before, after, plan, steps, seen } = watched;
  // A complaint is easier to follow beside all that was seen.
  appendFileSync(machines.logFile.replace(/log$/, 'jsonl'), `${JSON.stringify(watched)}\n`);
  const writes = seen.filter((one) => one.type === 'write');
  const notWorking = await untilWorking(machines, after, patience);
  const leftovers = await findLeftovers(machines, before, after);
  return {
    writes: writes.length,
    failedWrites: writes.flatMap(({ at, error }) =>
      error ? [{ step: stepAt(plan, steps, at), error }] : [],
    ),
    slowestWriteSeconds: Math.max(...writes.map(({ milliseconds }) => milliseconds)) / 1000,
    secondsWithoutQuorum: secondsWithoutQuorum(steps, seen),
    restarts: restartsIn(plan, steps, seen),
    etcd: seen
      .filter((one) => one.type === 'etcd')
      .map(({ at, voters, up }) => ({
        step: stepAt(plan, steps, at),
        voters: voters.join(' '),
        up: up.length,
      })),
    leftovers,
    complaints: [
      ...(notWorking ? [notWorking] : []),
      ...(await missingWrites(machines, watched)),
      ...leftovers.map((place) => `An old address is in ${place}`),
      ...timelineComplaints(plan, steps, seen),
    ],
  };
}

async function joinFurtherWorker(machines: Machines, layout: Layout): Promise<string | undefined> {
  const address = addressOf(FURTHER_WORKER);
  const listing = `\n[kube_node]\n${FURTHER_WORKER} ansible_host=${address} ip=${address}\n`;
  await machines.startBlank(FURTHER_WORKER);
  await machines.must(CONTROLLER, `cat >>${KUBESPRAY}/${HOSTS_FILE}`, listing);
  const isCached = (host: string): boolean => existsSync(machines.path(CONTROLLER, `tmp/${host}`));
  const runs = [
    ...(hostsOf(layout).every(isCached) ? [] : ['playbooks/boilerplate.yml playbooks/facts.yml']),
    `scale.yml --limit=${FURTHER_WORKER}`,
  ];
  for (const run of runs) {
    const { exitCode } = await onController(machines, `${PLAYBOOK} ${run}`);
    if (exitCode !== 0) return `${run} failed`;
  }
  return untilWorking(machines, { ...layout, workers: [...layout.workers, FURTHER_WORKER] });
}

/** Faults that show only later: when a node restarts, and when the next one joins. */
export async function tryWhatComesLater(machines: Machines, layout: Layout): Promise<string[]> {
  for (const host of hostsOf(layout)) {
    await machines.powerOff(host);
    await machines.powerOn(host);
    const complaint = await untilWorking(machines, layout);
    if (complaint) return [`After a restart of ${host}: ${complaint}`];
  }
  const complaint = await joinFurtherWorker(machines, layout);
  return complaint ? [`With a further worker: ${complaint}`] : [];
}
