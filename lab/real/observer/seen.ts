// What the watcher and the writer share. Each prints what it sees as JSON lines.
import { request, type RequestOptions } from 'node:https';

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

export const report = (seen: Seen): void => console.log(JSON.stringify(seen));

export function ask(url: string, options: RequestOptions, body: object): Promise<string> {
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

/** Repeats `work` until the program's input ends. What is under way then still gets its answer. */
export function repeat(milliseconds: number, work: () => void): void {
  const timer = setInterval(work, milliseconds);
  process.stdin.resume().on('end', () => clearInterval(timer));
}
