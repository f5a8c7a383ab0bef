// One run's machines, through machine/nodes.sh.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const LAB = process.env.QUORATE_REAL_LAB ?? '/var/tmp/quorate-lab';
export const TOOLS = join(LAB, 'tools');
export const CONTROLLER = 'controller';

export interface Ended {
  output: string;
  exitCode: number;
}

const FIXED_NUMBERS: Record<string, number> = { [CONTROLLER]: 2, bastion: 3 };
const FIRST_NUMBERS: Record<string, number> = { cp: 10, w: 20, e: 30 };

function numberOf(host: string): number {
  const [, kind, digit] = /^([a-z]+)(\d)$/.exec(host) ?? [];
  return FIXED_NUMBERS[host] ?? FIRST_NUMBERS[kind!]! + Number(digit);
}

export const addressOf = (host: string): string => `10.77.0.${numberOf(host)}`;
export const savedFolder = (name: string): string => join(LAB, 'saved', name);

export function startScript(name: string, words: string[]): ChildProcessWithoutNullStreams {
  const script = join(import.meta.dirname, 'machine', name);
  return spawn(script, words, { env: { ...process.env, LAB } });
}

export async function ending(
  child: ChildProcessWithoutNullStreams,
  onText?: (text: string) => void,
): Promise<Ended> {
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      onText?.(text);
    });
  }
  const [code] = await once(child, 'close');
  return { output, exitCode: code ?? 137 };
}

export function succeeded({ output, exitCode }: Ended, what: string): string {
  if (exitCode !== 0) throw new Error(`${what} failed:\n${output.slice(-3000)}`);
  return output;
}

/** Asks again until there is no complaint. Answers with the last one if time runs out. */
export async function lastComplaint(
  seconds: number,
  complain: () => Promise<string | undefined>,
): Promise<string | undefined> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    const complaint = await complain().catch((error: Error) => error.message);
    if (complaint === undefined || Date.now() > deadline) return complaint;
    await sleep(2000);
  }
}

export class Machines {
  readonly folder: string;
  readonly logFile: string;
  private readonly switching = new Set<string>();

  constructor(readonly run: string) {
    this.folder = join(LAB, 'runs', run);
    this.logFile = join(LAB, 'logs', `${run}.log`);
  }

  readonly log = (text: string): void => appendFileSync(this.logFile, text);

  /** A path on a node's disk, as the machine sees it. */
  path(host: string, file: string): string {
    return join(this.folder, 'nodes', host, file);
  }

  get running(): string[] {
    const hosts = readdirSync(join(this.folder, 'nodes'));
    return hosts.filter((host) => existsSync(join(this.folder, `${host}.pid`)));
  }

  async open(): Promise<void> {
    await this.verb('down');
    mkdirSync(join(LAB, 'logs'), { recursive: true });
    rmSync(this.logFile, { force: true });
    await this.verb('open');
  }

  async startBlank(host: string): Promise<void> {
    await this.verb('blank', host, `${numberOf(host)}`);
    await this.powerOn(host);
  }

  async powerOn(host: string): Promise<void> {
    await this.verb('on', host, `${numberOf(host)}`);
  }

  async powerOff(host: string): Promise<void> {
    this.switching.add(host);
    await this.verb('off', host, `${numberOf(host)}`);
    this.switching.delete(host);
  }

  /** A node's reboot ends its init. This starts it again, until the answer is called. */
  bootWhatStops(onBoot: (host: string) => void): () => Promise<void> {
    let isWanted = true;
    const hasEnded = (host: string): boolean =>
      !this.switching.has(host) &&
      !existsSync(`/proc/${readFileSync(join(this.folder, `${host}.pid`), 'utf8').trim()}`);
    const watching = (async (): Promise<void> => {
      for (; isWanted; await sleep(1000)) {
        for (const host of this.running.filter(hasEnded)) {
          await this.powerOff(host);
          await this.powerOn(host);
          onBoot(host);
        }
      }
    })();
    return () => {
      isWanted = false;
      return watching;
    };
  }

  /** Cuts the power of `hosts`, and keeps their disks under `name`. */
  async save(name: string, hosts: string[]): Promise<void> {
    const draft = `${savedFolder(name)}.new`;
    await Promise.all(hosts.map((host) => this.powerOff(host)));
    for (const folder of [draft, savedFolder(name)])
      rmSync(folder, { recursive: true, force: true });
    for (const host of hosts) await this.verb('save', host, draft);
    renameSync(draft, savedFolder(name));
  }

  async restore(name: string): Promise<void> {
    const hosts = readdirSync(savedFolder(name));
    for (const host of hosts) await this.verb('restore', host, savedFolder(name));
    await Promise.all(hosts.map((host) => this.powerOn(host)));
  }

  async cgroup(): Promise<string> {
    return (await this.verb('cgroup')).trim();
  }

  /** QUORATE_KEEP_LAB leaves the nodes running, to be looked at. */
  async close(): Promise<void> {
    if (!process.env.QUORATE_KEEP_LAB) await this.verb('down');
  }

  start(host: string, script: string): ChildProcessWithoutNullStreams {
    return startScript('nodes.sh', ['inside', this.run, host, 'bash', '-c', script]);
  }

  /** Starts a program of the machine's own in the network of `host`. */
  startBeside(host: string, argv: string[]): ChildProcessWithoutNullStreams {
    return startScript('nodes.sh', ['beside', this.run, host, ...argv]);
  }

  /** Runs shell text as the root of `host`, and logs it. */
  attempt(host: string, script: string, input: string | Buffer = ''): Promise<Ended> {
    this.log(`\n${host}# ${script}\n`);
    const child = this.start(host, script);
    child.stdin.on('error', () => {}).end(input);
    return ending(child, this.log);
  }

  async must(host: string, script: string, input?: string | Buffer): Promise<string> {
    return succeeded(await this.attempt(host, script, input), `On ${host}, ${script}`);
  }

  async write(host: string, file: string, content: string | Buffer): Promise<void> {
    await this.must(host, `install -D -m 600 /dev/null ${file} && cat >${file}`, content);
  }

  private async verb(verb: string, ...words: string[]): Promise<string> {
    const ended = await ending(startScript('nodes.sh', [verb, this.run, ...words]));
    return succeeded(ended, [verb, ...words].join(' '));
  }
}
