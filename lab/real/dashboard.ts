// The built dashboard, on the controller's loopback.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LEASE_SECONDS } from '@/lib/contract/runs';
import type { Plan } from '@/lib/core/model';
import { accountOf, Client } from '@/test/server/client';
import { approvalOf, newDraft, submit, uploadOf } from '@/test/server/scenario';
import { HOSTS_FILE, readInventory } from './controller';
import { CONTROLLER, ending, lastComplaint, succeeded, type Machines } from './machines';
import type { Scenario } from './scenarios';

const ORIGIN = 'http://127.0.0.1:3000';

/** `fetch`, from inside the controller's network. */
function fetchBeside(machines: Machines): (request: Request) => Promise<Response> {
  return async (request) => {
    const bodyFile = join(machines.folder, 'reply');
    const headers = [...request.headers].flatMap(([name, value]) => ['-H', `${name}: ${value}`]);
    const options = ['-sS', '-X', request.method, '--data-binary', '@-', '-D', '-', '-o', bodyFile];
    const child = machines.startBeside(CONTROLLER, ['curl', ...options, ...headers, request.url]);
    child.stdin.end(Buffer.from(await request.arrayBuffer()));
    const [status, ...lines] = succeeded(await ending(child), 'curl')
      .trim()
      .split('\r\n');
    const body = readFileSync(bodyFile);
    return new Response(body.length > 0 ? body : null, {
      status: Number(status!.split(' ')[1]),
      headers: lines.map((line) => line.split(/: (.*)/, 2) as [string, string]),
    });
  };
}

export interface Approved {
  plan: Plan;
  url: string;
  token: string;
}

export class Dashboard {
  private cluster = '';
  private change = '';

  private constructor(
    private readonly machines: Machines,
    private readonly author: Client,
    private readonly reviewer: Client,
  ) {}

  static async start(machines: Machines): Promise<Dashboard> {
    const folder = join(machines.folder, 'dashboard');
    const argv = [process.execPath, 'bin/quorate.js', 'serve', '--data-dir', folder];
    void ending(machines.startBeside(CONTROLLER, argv), machines.log);
    const admin = new Client(ORIGIN, fetchBeside(machines));
    const complaint = await lastComplaint(120, async () => {
      await admin.ok('POST', '/setup', accountOf('admin'));
      return undefined;
    });
    if (complaint) throw new Error(`The dashboard did not start: ${complaint}`);
    return new Dashboard(machines, await admin.addUser('author'), await admin.addUser('reviewer'));
  }

  /** Imports the cluster and its evidence, and takes the change to approved. */
  async approve({ name, change }: Scenario, tag: string, evidence: string): Promise<Approved> {
    const { author } = this;
    const upload = uploadOf(readInventory(this.machines));
    const settings = { name, tag, inventoryPath: HOSTS_FILE, upload };
    const cluster = await author.ok('POST', '/clusters', settings);
    this.cluster = `/clusters/${cluster.id}`;
    const operations = change.operations!.flatMap((operation, index) =>
      Object.entries(operation).map(([type, { vars, ...fields }]) => ({
        key: `${index}`,
        type,
        ...fields,
        ...(vars && { vars: JSON.stringify(vars) }),
      })),
    );
    this.change = await newDraft(author, cluster, { title: name, operations });
    return this.review(evidence);
  }

  /** Abandons a run whose runner has died, and takes its follow-up to approved. */
  async followUp(evidence: string, isNode: (host: string) => Promise<boolean>): Promise<Approved> {
    const { author } = this;
    const run = `${this.change}/run`;
    await new Promise((resolve) => setTimeout(resolve, LEASE_SECONDS * 1000));
    await author.ok('POST', `${run}/lease/release`, { takeOver: true });
    const facts = [];
    for (const { host, move, what, is } of (await author.ok('GET', run)).run.facts) {
      if (is === null && what === 'node')
        facts.push({ host, move, what, is: (await isNode(host)) ? 'up' : 'absent' });
    }
    await author.ok('POST', `${run}/abandon`, { reason: 'The runner died.', facts });
    const { id } = await author.ok('POST', `${run}/drafts`, { kind: 'follow-up' });
    this.change = `/changes/${id}`;
    return this.review(evidence);
  }

  private async review(evidence: string): Promise<Approved> {
    const { author, reviewer } = this;
    const asText = { 'content-type': 'text/plain' };
    const path = `${this.cluster}/evidence`;
    const { status, text } = await author.call('POST', path, Buffer.from(evidence), asText);
    if (status >= 300) throw new Error(`The evidence was refused: ${text}`);
    const plan = await submit(author, this.change);
    await reviewer.ok('POST', `${this.change}/decisions`, approvalOf(plan));
    const { token } = await author.withToken(['run']);
    return { plan, url: ORIGIN + this.change, token };
  }

  async isDone(): Promise<boolean> {
    return (await this.author.ok('GET', this.change)).status === 'done';
  }
}
