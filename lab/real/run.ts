// From a saved cluster, through the product, to a record.
import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { prepare } from './carriers';
import {
  goThroughBastion,
  HOSTS_FILE,
  inKubespray,
  installQuorate,
  readInventory,
  takeCheckoutOf,
} from './controller';
import { CONTROLLER, Machines } from './machines';
import { observe, tryWhatComesLater, untilWorking } from './observer';
import { prepareForWrites, watch } from './observer/watch';
import { recordedSteps, type LabRecord } from './record';
import { layoutsOf, SCENARIOS, type Proof, type Scenario } from './scenarios';
import { hostsOf, SHAPES, type Layout } from './shapes';

const NODE_GRACE_MS = 60_000;
const PATIENCE_WITH_A_FAILURE_SECONDS = 10;

async function setTheScene(machines: Machines, scenario: Scenario): Promise<void> {
  const { before, after } = layoutsOf(scenario);
  await machines.must(CONTROLLER, inKubespray('rm -rf inventory/lab/.quorate'));
  for (const host of hostsOf(after).filter((one) => !hostsOf(before).includes(one)))
    await machines.startBlank(host);
  const complaint = await untilWorking(machines, before);
  if (complaint) throw new Error(`The saved cluster did not come back: ${complaint}`);

  await prepareForWrites(machines, before.controlPlanes[0]!);
  await scenario.setUp?.(machines);
  if (scenario.checkoutOf)
    await takeCheckoutOf(machines, scenario.checkoutOf, SHAPES[scenario.shape]!);
  if (scenario.throughBastion) await goThroughBastion(machines);
  if (scenario.isBaseline) {
    const unpin = "sed -i '/^kube_version:/d' inventory/lab/group_vars/all/downloads.yml";
    await machines.must(CONTROLLER, inKubespray(unpin));
  }
  const dead = scenario.change.unreachable ?? [];
  for (const host of dead) await machines.powerOff(host);
  if (dead.length > 0) await new Promise((resolve) => setTimeout(resolve, NODE_GRACE_MS));
}

async function collect(machines: Machines, tag: string, layout: Layout): Promise<string> {
  const command = `quorate collect ${HOSTS_FILE} --kubespray ${tag} 2>/dev/null`;
  const script = await machines.must(CONTROLLER, inKubespray(command));
  const outputs: string[] = [];
  const lastUp = (hosts: string[]): string =>
    hosts.findLast((host) => machines.running.includes(host))!;
  for (const host of new Set([lastUp(layout.controlPlanes), lastUp(layout.etcd)]))
    outputs.push((await machines.attempt(host, 'sh 2>&1', script)).output);
  return outputs.join('');
}

async function keepForLater(machines: Machines, { name }: Scenario, after: Layout): Promise<void> {
  if (!SCENARIOS.some(({ follows }) => follows === name)) return;
  const hosts = [CONTROLLER, ...hostsOf(after)];
  await machines.save(name, hosts);
  await Promise.all(hosts.map((host) => machines.powerOn(host)));
  await untilWorking(machines, after);
}

async function play(machines: Machines, scenario: Scenario): Promise<LabRecord> {
  const { tag } = SHAPES[scenario.shape]!;
  const { before, after } = layoutsOf(scenario);
  await setTheScene(machines, scenario);
  const { plan, carry } = await prepare(machines, scenario, tag, () =>
    collect(machines, tag, before),
  );
  const inventory = readInventory(machines);
  const { followUp: operations } = scenario;

  const runs = dirname(await machines.cgroup());
  const countRuns = (): number =>
    readdirSync(runs, { withFileTypes: true }).filter((entry) => entry.isDirectory()).length;
  let runsAtOnce = countRuns();
  const counter = setInterval(() => (runsAtOnce = Math.max(runsAtOnce, countRuns())), 5000).unref();
  const stopWatching = await watch(machines, before, after);
  const { steps, closed } = await carry();
  const seen = await stopWatching();
  clearInterval(counter);
  machines.log('\nThe change has ended.\n');
  if (steps.length === 0) throw new Error('No step ran.');

  const patience = closed ? undefined : PATIENCE_WITH_A_FAILURE_SECONDS;
  const observer = await observe(machines, { before, after, plan, steps, seen }, patience);
  return {
    scenario: scenario.name,
    tag,
    shape: scenario.shape,
    date: new Date().toISOString().slice(0, 10),
    ansible: /core ([^\]]+)/.exec(await machines.must(CONTROLLER, 'ansible --version'))![1]!,
    mitogen: !scenario.throughBastion,
    runsAtOnce,
    inventory,
    change: operations ? { operations, state: plan.state } : scenario.change,
    findings: plan.findings.map(({ severity, rule, message }) => `${severity} ${rule}: ${message}`),
    closed,
    seconds: Math.round((steps.at(-1)!.endedAt - steps[0]!.startedAt) / 1000),
    observer,
    steps: recordedSteps(plan, steps),
  };
}

async function prove(
  machines: Machines,
  proof: Proof | undefined,
  record: LabRecord,
): Promise<void> {
  try {
    if (proof) record.proofs = [...(record.proofs ?? []), await proof(machines)];
  } catch (error) {
    record.observer.complaints.push((error as Error).message);
  }
}

async function clearAway(machines: Machines, scenario: Scenario): Promise<void> {
  const { before, after } = layoutsOf(scenario);
  for (const host of hostsOf(before).filter((one) => !hostsOf(after).includes(one)))
    await machines.powerOff(host);
  await scenario.cleanUp?.(machines);
  await keepForLater(machines, scenario, after);
}

/** Several scenarios take turns on one cluster, and what shows only later counts against each. */
export async function runScenarios(scenarios: Scenario[], project: string): Promise<LabRecord[]> {
  const [first, last] = [scenarios[0]!, scenarios.at(-1)!];
  const inTurn = scenarios.length > 1 ? scenarios.map(({ name }) => name) : undefined;
  const machines = new Machines(first.name);
  await machines.open();
  try {
    await machines.restore(first.follows ?? first.shape);
    await installQuorate(machines, project);
    const records: LabRecord[] = [];
    for (const scenario of scenarios) {
      const record = await play(machines, scenario);
      if (!record.closed || scenario.isBaseline) return [record];
      await prove(machines, scenario.proveAfterwards, record);
      records.push({ ...record, inTurn });
      await clearAway(machines, scenario);
    }
    const complaints = await tryWhatComesLater(machines, layoutsOf(last).after);
    for (const { observer } of records) observer.complaints.push(...complaints);
    await prove(machines, last.proveAtLast, records.at(-1)!);
    return records;
  } finally {
    await machines.close();
  }
}
