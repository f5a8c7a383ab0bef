// `quorate plan` as a whole process, beside `ansible-inventory --list` on the same files.
import { join } from 'node:path';
import { findProgram } from '@/lab/support/programs';
import {
  addWorkers,
  hostsFileName,
  inventoryFiles,
  REPLACE_CONTROL_PLANE,
  TAG,
  writeFiles,
  type Format,
} from './clusters';
import {
  costsOf,
  describeCost,
  inScratchFolder,
  QUORATE,
  quorateIn,
  tenfold,
  type Cost,
  type Result,
} from './measure';

const RUNS = 7;
const TIMES_FASTER: Record<Format, number> = { ini: 10, yaml: 5 };
const MOST_MEGABYTES = 300;

function writeInventory(
  folder: string,
  hosts: number,
  format: Format,
  variablesFile?: string,
): string {
  const name = `${format}-${hosts}`;
  writeFiles(join(folder, name), inventoryFiles(hosts, format, variablesFile));
  return join(name, hostsFileName(format));
}

function planCommand(
  folder: string,
  hostsFile: string,
  change: { title: string },
  quorate = QUORATE,
): string[] {
  const file = `${change.title}.json`;
  writeFiles(folder, { [file]: JSON.stringify(change) });
  return [...quorate, 'plan', hostsFile, '--kubespray', TAG, '--change', file, '--json'];
}

export function againstAnsible(
  format: Format,
  variablesFile: string,
  earlier?: string,
): Promise<{ result: Result; ansible: Cost }> {
  const program = findProgram('ansible-inventory');
  if (!program) throw new Error('Install ansible-core 2.19, or add it to QUORATE_LAB_BIN.');
  return inScratchFolder((folder) => {
    const hostsFile = writeInventory(folder, 5_000, format, variablesFile);
    const commands = [
      planCommand(folder, hostsFile, REPLACE_CONTROL_PLANE),
      [program, '-i', hostsFile, '--list'],
      ...(earlier
        ? [planCommand(folder, hostsFile, REPLACE_CONTROL_PLANE, quorateIn(earlier))]
        : []),
    ];
    const [ours, ansible, before] = costsOf(commands, folder, RUNS) as [Cost, Cost, Cost?];
    const then = before
      ? ` (the earlier build: ${(ansible.seconds / before.seconds).toFixed(1)}×)`
      : '';
    const times = ansible.seconds / ours.seconds;
    const result = {
      what: `Plan among 5,000 hosts, ${format.toUpperCase()}, \`${variablesFile}\``,
      measured: `${describeCost(ours)}; ansible-inventory ${describeCost(ansible)}: ${times.toFixed(1)}× faster${then}`,
      target: `${TIMES_FASTER[format]}×, under ${MOST_MEGABYTES} MB`,
      met: times >= TIMES_FASTER[format] && ours.megabytes < MOST_MEGABYTES,
    };
    return { result, ansible };
  });
}

export function growth(): Promise<Result[]> {
  return inScratchFolder((folder) => {
    const plan = (hosts: number, change: { title: string }): string[] =>
      planCommand(folder, writeInventory(folder, hosts, 'ini'), change);
    const compare = (what: string, small: string[], large: string[]): Result =>
      tenfold(what, ...(costsOf([small, large], folder, 3) as [Cost, Cost]));
    return [
      compare(
        '2,000 to 20,000 hosts',
        plan(2_000, REPLACE_CONTROL_PLANE),
        plan(20_000, REPLACE_CONTROL_PLANE),
      ),
      compare('500 to 5,000 hosts added', plan(500, addWorkers(500)), plan(500, addWorkers(5_000))),
    ];
  });
}
