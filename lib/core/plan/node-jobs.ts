// The typed steps behind each call of node.sh, whoever wrote the call.
import { nodeHost, nodeWork } from '../inventory';
import type { Cluster, NodeJob, NodeVerb, Trace } from '../model';

interface Call {
  cluster: Cluster;
  verb: NodeVerb;
  host: string;
  like?: string;
  step?: string;
}

/** Hosts with the same steps share a job. Undefined where no step calls the script. */
export function nodeJobsOf({ events }: Trace): NodeJob[] | undefined {
  const calls = events.flatMap((event): Call[] =>
    event.type === 'node-script' ? [{ ...event, step: event.step.id }] : [],
  );
  const leaving = new Set(calls.filter(({ verb }) => verb === 'leave').map(({ host }) => host));
  const backouts = calls
    .filter(({ verb, host }) => verb === 'join' && !leaving.has(host))
    .map(({ cluster, host }): Call => ({ cluster, host, verb: 'leave' }));

  const jobs = new Map<string, NodeJob>();
  for (const { cluster, verb, host, like, step } of [...calls, ...backouts]) {
    const work = { verb, like, ...nodeWork(cluster, host, verb) };
    const key = JSON.stringify(work);
    if (!jobs.has(key)) jobs.set(key, { ...work, hosts: [] });
    jobs.get(key)!.hosts.push({ ...nodeHost(cluster, host), step });
  }
  return jobs.size > 0 ? [...jobs.values()] : undefined;
}
