// The person at the keyboard: says go at each hold, and does what a manual step asks.
import { join } from 'node:path';
import type { Plan, RunReport, Step } from '@/lib/core/model';
import { reportsOf } from '@/test/runner/files';
import { HOSTS_FILE, inKubespray, KUBESPRAY, setBackends } from './controller';
import { CONTROLLER, ending, type Ended, type Machines } from './machines';
import type { Layout } from './shapes';

export interface Carried extends Ended {
  id: string;
  startedAt: number;
  endedAt: number;
}

function reportsOn(machines: Machines): RunReport[] {
  return reportsOf(machines.path(CONTROLLER, join(KUBESPRAY, HOSTS_FILE)));
}

/** Each step from its first start to its last end. */
export function carriedSteps(machines: Machines): Carried[] {
  const steps = new Map<string, Carried>();
  for (const report of reportsOn(machines)) {
    if (!report.type.startsWith('step-') || !('step' in report)) continue;
    const [id, at] = [report.step!, Date.parse(report.at)];
    const known = steps.get(id) ?? { id, startedAt: at, endedAt: at, output: '', exitCode: 0 };
    const { output, exitCode = 0 } = report.type === 'step-finished' ? report : known;
    steps.set(id, { ...known, endedAt: at, output, exitCode });
  }
  return [...steps.values()];
}

export class Operator {
  private readonly backends: Set<string>;

  constructor(
    protected readonly machines: Machines,
    before: Layout,
  ) {
    this.backends = new Set(before.controlPlanes);
  }

  /** Runs the runner or run.sh, and answers its questions. */
  async attend(command: string, plan: Plan, killAt?: string): Promise<Ended> {
    const { machines } = this;
    const child = machines.start(CONTROLLER, inKubespray(command));
    child.stdin.on('error', () => {});
    let partLine = '';
    return ending(child, async (text) => {
      machines.log(text);
      const lines = (partLine + text).split('\n');
      partLine = lines.pop()!;
      if (killAt && lines.some((line) => line.includes(killAt)))
        await machines.attempt(CONTROLLER, "pkill -KILL -f '[q]uorate run|[a]nsible-playbook'");
      for (const question of lines.filter((line) => line.startsWith('? ')))
        child.stdin.write(`${await this.answer(question, plan)}\n`);
    });
  }

  protected currentStep({ steps }: Plan): Step | undefined {
    const id = reportsOn(this.machines).findLast((report) => report.type === 'step-started')?.step;
    return steps.find((one) => one.id === id);
  }

  protected async answer(question: string, plan: Plan): Promise<string> {
    if (question.includes('Type go or')) return 'go';
    const step = this.currentStep(plan);
    // Any other question means that the product could not carry or judge a step of its own.
    if (step?.kind !== 'manual') return 'stop';
    await this.act(step.id);
    return 'done';
  }

  private async act(id: string): Promise<void> {
    const [task, host = ''] = id.split(':');
    if (task === 'rebuild') {
      await this.machines.powerOff(host);
      await this.machines.startBlank(host);
    }
    if (task === 'balancer-add') this.backends.add(host);
    if (task === 'balancer-remove') this.backends.delete(host);
    if (task!.startsWith('balancer-')) await setBackends(this.machines, [...this.backends]);
  }
}
