import {
  onController,
  PLAYBOOK,
  setBackends,
  setUpController,
  writeInventory,
  type Checkouts,
} from './controller';
import { CONTROLLER, Machines, succeeded } from './machines';
import { untilWorking } from './observer';
import { hostsOf, inventoryFiles, SHAPES } from './shapes';

/** Installs a cluster with cluster.yml, and saves its disks for scenarios to start from. */
export async function install(name: string, checkouts: Checkouts): Promise<void> {
  const shape = SHAPES[name]!;
  const machines = new Machines(`install-${name}`);
  const hosts = [CONTROLLER, ...hostsOf(shape)];
  await machines.open();
  try {
    for (const host of hosts) await machines.startBlank(host);
    await setUpController(machines, shape.tag, checkouts);
    await writeInventory(machines, inventoryFiles(shape));
    if (shape.vars?.loadbalancer_apiserver) await setBackends(machines, shape.controlPlanes);
    const command = `${PLAYBOOK} cluster.yml ${shape.installWith ?? ''}`;
    succeeded(await onController(machines, command), 'cluster.yml');
    const complaint = await untilWorking(machines, shape);
    if (complaint) throw new Error(`The installed cluster does not work: ${complaint}`);
    await machines.save(name, hosts);
  } finally {
    await machines.close();
  }
}
