import type { User } from '@/lib/contract/accounts';
import { getReport } from '../clusters/queries';
import { IN_FLEET } from '../clusters/in-fleet';
import { db } from '../db/client';
import { Refusal } from '../errors';
import { addEvidence } from '../evidence/commands';
import { canAddEvidence } from '../permissions';
import { isDemo } from '../settings';
import { DEMO_CLUSTERS, type DemoCluster } from './inventories';
import { collectedOutput, type MadeUpMachine } from './output';

const OBSERVED = DEMO_CLUSTERS.filter(({ faults }) => faults);

/** Undefined unless this is the demo, and that cluster's evidence is made up. */
export function demoEvidenceFor(user: User, name: string): { canRefresh: boolean } | undefined {
  const isMadeUp = isDemo() && OBSERVED.some((cluster) => cluster.name === name);
  return isMadeUp ? { canRefresh: canAddEvidence(user) } : undefined;
}

/** The machines follow the inventory in force. A fault lasts until a change that names it is done. */
export async function collectDemoEvidence(
  user: User,
  id: string,
  demo: DemoCluster,
): Promise<void> {
  const { hosts, live } = await getReport(id);
  const done = await db().change.findMany({
    where: { clusterId: id, status: 'done' },
    select: { title: true },
  });
  const machines = new Map<string, MadeUpMachine>();
  for (const { name, address, roles } of hosts) {
    if (address) machines.set(name, { name, address, roles });
  }
  for (const fault of demo.faults ?? []) {
    const isFixed = done.some(({ title }) => title.includes(fault.name));
    const machine = { ...machines.get(fault.name), ...fault };
    const { address, roles } = machine;
    if (!isFixed && address && roles) machines.set(fault.name, { ...machine, address, roles });
  }
  const version = live.versions.inventory ?? '';
  const output = collectedOutput({ name: demo.name, version, machines: [...machines.values()] });
  await addEvidence(user, id, output, { source: 'made up for the demo' });
}

export async function refreshDemoEvidence(user: User): Promise<void> {
  if (!isDemo()) throw new Refusal('not-found', 'Made-up evidence exists only in the demo.');
  for (const demo of OBSERVED) {
    const cluster = await db().cluster.findFirst({ where: { name: demo.name, ...IN_FLEET } });
    if (cluster && canAddEvidence(user, cluster.id))
      await collectDemoEvidence(user, cluster.id, demo);
  }
}
