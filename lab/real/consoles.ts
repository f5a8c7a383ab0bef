// A run with no SSH: the runner on the controller, and an operator who walks to each console.
import { generateKeyPairSync, sign } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packBundle, readEdits } from '@/lib/core/carry';
import { sha256Hex } from '@/lib/core/inventory';
import { AT_THE_NODE, type Plan, type Step } from '@/lib/core/model';
import { BUNDLE, PLACES, type Prepared } from './carriers';
import { CONTROLLER, succeeded, type Machines } from './machines';
import { carriedSteps, Operator } from './operator';
import { MIRROR, MIRROR_URL, nodesOf, serveMirror } from './own-mirror';

/** How the bundle reaches the nodes. */
export type Route = 'mirror' | 'stick';

const STICK = '/root/stick';
const JOURNAL = '/root/brought.jsonl';
const SERVICES_AND_FILES = `systemctl show -p InvocationID kubelet containerd &&
  find /etc /opt /usr/local ! -type d -printf '%p %T@\\n' | sort`;

/** Signs as the dashboard does, with a key of the lab's. Answers with that key. */
async function signBundle(machines: Machines, plan: Plan, route: Route): Promise<string> {
  const read = (path: string): Buffer => readFileSync(machines.path(CONTROLLER, path));
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const at = new Date().toISOString();
  const approval = {
    ...{ changeId: 'lab', change: 'CHG-1', cluster: 'lab', revision: 1 },
    ...{ approvers: [{ name: 'reviewer', at }], exportedAt: at, exportedBy: 'author' },
    secondPersonAtPointOfNoReturn: false,
    signerKey: publicKey.export({ type: 'spki', format: 'der' }).toString('base64'),
  };
  const { bytes } = packBundle({
    plan,
    planText: String(read('root/plan/plan.json')),
    edits: readEdits(String(read('root/plan/edits.json')), plan),
    includeSecrets: false,
    runbook: { mark: 'DRAFT' },
    runner: read('root/quorate/dist/runner.mjs'),
    mirror: route === 'stick' ? undefined : `sha256:${sha256Hex(read(`${MIRROR}/mirror.json`))}`,
    signed: { approval, sign: (sums) => sign(null, sums, privateKey) },
  });
  await machines.write(CONTROLLER, BUNDLE, Buffer.from(bytes));
  return String(publicKey.export({ type: 'spki', format: 'pem' }));
}

class ConsoleOperator extends Operator {
  token = '';
  private output = '';

  constructor(
    machines: Machines,
    private readonly route: Route,
  ) {
    super(machines, { controlPlanes: [], etcd: [], workers: [] });
  }

  protected override async answer(question: string, plan: Plan): Promise<string> {
    if (question.includes('Paste all of it')) return `${this.output}\n.`;
    if (question.includes('journal’s file')) return JOURNAL;
    if (question.includes('Is the output as expected')) return 'yes';
    const step = this.currentStep(plan);
    if (!step || !question.includes('How is its result given')) {
      if (step?.task === 'bring-bundle') await this.bringBundle(step.id.split(':')[1]!, plan);
      return super.answer(question, plan);
    }
    return this.atConsole(step).catch((error: Error) => {
      this.machines.log(`${error.message}\n`);
      return 'stop';
    });
  }

  private async bringBundle(host: string, { nodeJobs = [] }: Plan): Promise<void> {
    const { machines, route } = this;
    const { bundle, copyOf } = AT_THE_NODE;
    const unpack = `rm -rf ${bundle} && mkdir ${bundle} && cd ${bundle}`;
    if (route === 'mirror') {
      const pull = `curl -fsS ${MIRROR_URL}/bundle.tar.gz | tar -xz --strip-components=1`;
      await machines.must(host, `${unpack} && ${pull}`);
    } else {
      await machines.must(CONTROLLER, `tar -cf ${STICK}.tar -C ${STICK} .`);
      const stick = readFileSync(machines.path(CONTROLLER, `${STICK}.tar`));
      await machines.must(host, `${unpack} && tar -xo`, stick);
    }
    const like = nodeJobs.find(
      (job) => job.like && job.hosts.some((one) => one.host === host),
    )?.like;
    if (like)
      await machines.write(host, copyOf(like), readFileSync(machines.path(like, copyOf(like))));
  }

  private async atConsole(step: Step): Promise<string> {
    if (!('command' in step) || step.where.on !== 'hosts') return 'stop';
    const { machines } = this;
    const [host, command] = [step.where.hosts[0]!, step.command];
    if (step.task === 'console-join') await this.joinTwiceOver(host, command);
    else this.output = await machines.must(host, command);
    if (step.task === 'console-token') {
      this.token = this.output.trim();
      return 'done';
    }
    if (!step.task?.startsWith('console-')) return 'paste';
    const journal = readFileSync(machines.path(host, AT_THE_NODE.journalOf(host)));
    await machines.write(CONTROLLER, JOURNAL, journal);
    return 'file';
  }

  /** The first try is cut off, the second resumes it, and the third must touch nothing. */
  private async joinTwiceOver(host: string, command: string): Promise<void> {
    const { machines } = this;
    await machines.attempt(host, `{ ${command}; } | sed '/changed: .*containerd$/q'`);
    await machines.must(host, command, `aaaaaa.bbbbbbbbbbbbbbbb\n${this.token}\n`);
    const look = (): Promise<string> =>
      machines.must(host, `{ ${SERVICES_AND_FILES}; } | sha256sum`);
    const before = await look();
    succeeded(await machines.attempt(host, command), 'The second join');
    if ((await look()) !== before) throw new Error('The second join changed a file or a service.');
  }
}

export async function carryAtConsoles(
  machines: Machines,
  plan: Plan,
  route: Route,
): ReturnType<Prepared['carry']> {
  const key = await signBundle(machines, plan, route);
  for (const host of machines.running) await machines.write(host, AT_THE_NODE.siteKey, key);
  const signed = `--public-key ${AT_THE_NODE.siteKey}`;
  if (route === 'mirror') await serveMirror(machines, `--bundle ${BUNDLE}`);
  else {
    const unpack = `rm -rf ${STICK} && quorate bundle unpack ${BUNDLE} --out ${STICK}`;
    await machines.must(CONTROLLER, `${unpack} && quorate bundle verify ${STICK} ${signed}`);
  }
  for (const host of nodesOf(machines)) await machines.must(host, 'systemctl stop ssh');

  const operator = new ConsoleOperator(machines, route);
  const { exitCode } = await operator.attend(`quorate run ${BUNDLE} ${signed} ${PLACES}`, plan);
  for (const host of nodesOf(machines))
    await machines.must(host, '! pgrep -x sshd && systemctl start ssh');
  for (const host of operator.token ? [CONTROLLER, ...plan.hosts.joining] : []) {
    const places = '/root /etc /run /var/log /var/lib/kubelet/*.* /var/lib/quorate';
    const search = `grep -rlsF -D skip --exclude-dir=containerd -f - ${places}`;
    const { output } = await machines.attempt(host, search, operator.token);
    if (output !== '') throw new Error(`The token is left on ${host}, in ${output}`);
  }
  return { steps: carriedSteps(machines), closed: exitCode === 0 };
}
