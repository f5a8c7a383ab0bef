// The ways in which a plan is carried out.
import { readFileSync } from 'node:fs';
import type { Plan, Step } from '@/lib/core/model';
import { HOSTS_FILE, inKubespray, KUBESPRAY, onController } from './controller';
import { Dashboard, type Approved } from './dashboard';
import { CONTROLLER, succeeded, type Ended, type Machines } from './machines';
import { carriedSteps, Operator, type Carried } from './operator';
import { layoutsOf, type Scenario } from './scenarios';

export const PLACES = `--kubespray-dir ${KUBESPRAY} --inventory ${KUBESPRAY}/${HOSTS_FILE}`;
export const BUNDLE = '/root/bundle.tar.gz';

export interface Prepared {
  plan: Plan;
  /** Answers with the steps that ran, and whether the product closed the change. */
  carry(): Promise<{ steps: Carried[]; closed: boolean }>;
}

async function planOffline(
  machines: Machines,
  { name, change }: Scenario,
  tag: string,
  evidence: string,
): Promise<Plan> {
  await machines.write(CONTROLLER, '/root/evidence.txt', evidence);
  await machines.write(CONTROLLER, '/root/change.json', JSON.stringify({ title: name, ...change }));
  const inputs = '--change /root/change.json --evidence /root/evidence.txt';
  const command = `rm -rf /root/plan; quorate plan ${HOSTS_FILE} --kubespray ${tag} ${inputs} --out /root/plan`;
  const ended = await onController(machines, command);
  // 1 is a blocked plan, which a wrong procedure should be.
  if (ended.exitCode !== 1) succeeded(ended, 'quorate plan');
  return JSON.parse(readFileSync(machines.path(CONTROLLER, 'root/plan/plan.json'), 'utf8'));
}

function runStep(machines: Machines, step: Step): Promise<Ended> {
  if (step.kind === 'manual') return Promise.resolve({ output: '', exitCode: 0 });
  if (step.kind === 'inventory')
    return machines.attempt(CONTROLLER, inKubespray('patch -p1 -d inventory/lab'), step.patch);
  return step.where.on === 'hosts'
    ? machines.attempt(step.where.hosts[0]!, step.command)
    : onController(machines, step.command);
}

async function carryByHand(machines: Machines, plan: Plan): Promise<Carried[]> {
  const steps: Carried[] = [];
  for (const step of plan.steps) {
    const startedAt = Date.now();
    const ended = await runStep(machines, step);
    steps.push({ id: step.id, startedAt, endedAt: Date.now(), ...ended });
    if (ended.exitCode !== 0) break;
  }
  return steps;
}

async function prepareOnline(
  machines: Machines,
  scenario: Scenario,
  tag: string,
  collect: () => Promise<string>,
): Promise<Prepared> {
  const { before } = layoutsOf(scenario);
  const run = async ({ plan, url, token }: Approved, killAt?: string): Promise<void> => {
    await machines.write(CONTROLLER, '/root/token', token);
    const command = `quorate run ${url} --token-file /root/token ${PLACES}`;
    await new Operator(machines, before).attend(command, plan, killAt);
  };
  const dashboard = await Dashboard.start(machines);
  let approved = await dashboard.approve(scenario, tag, await collect());
  if (scenario.followUp) {
    await run(approved, scenario.killAt);
    const isNode = async (host: string): Promise<boolean> =>
      (await machines.attempt(before.controlPlanes.at(-1)!, `kubectl get node ${host}`))
        .exitCode === 0;
    approved = await dashboard.followUp(await collect(), isNode);
    await machines.must(CONTROLLER, inKubespray('rm -r inventory/lab/.quorate'));
  }
  return {
    plan: approved.plan,
    async carry() {
      await run(approved);
      return { steps: carriedSteps(machines), closed: await dashboard.isDone() };
    },
  };
}

export async function prepare(
  machines: Machines,
  scenario: Scenario,
  tag: string,
  collect: () => Promise<string>,
): Promise<Prepared> {
  const { carrier, carry, killAt } = scenario;
  if (carrier === 'dashboard') return prepareOnline(machines, scenario, tag, collect);
  const plan = await planOffline(machines, scenario, tag, await collect());
  if (carry) return { plan, carry: () => carry(machines, plan) };
  if (carrier === 'hand')
    return {
      plan,
      carry: async () => ({ steps: await carryByHand(machines, plan), closed: false }),
    };

  await machines.must(
    CONTROLLER,
    `rm -rf ${BUNDLE} /root/bundle && quorate bundle build /root/plan --out ${BUNDLE} &&
      mkdir /root/bundle && tar -xf ${BUNDLE} -C /root/bundle --strip-components=1`,
  );
  const program = carrier === 'run.sh' ? 'sh /root/bundle/run.sh' : `quorate run ${BUNDLE}`;
  const command = `${program} --allow-unapproved ${PLACES}`;
  const operator = new Operator(machines, layoutsOf(scenario).before);
  return {
    plan,
    async carry() {
      if (killAt && (await operator.attend(command, plan, killAt)).exitCode === 0)
        throw new Error(`The run never printed "${killAt}", so it was not killed.`);
      const { exitCode } = await operator.attend(command, plan);
      return { steps: carriedSteps(machines), closed: exitCode === 0 };
    },
  };
}
