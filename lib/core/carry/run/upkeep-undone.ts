// How what a run did to hosts that stay is undone.
import { matchHosts, valueVar } from '../../inventory';
import { groupBy, type Asked, type Cluster, type Operation } from '../../model';
import { readTaint } from '../../operations';
import type { EndedRun } from './ended';
import { mayHaveRun } from './steps';
import { LABEL_TASKS, maintenanceWaves, stepsOfTasks, WORK_TASKS } from './upkeep-left';
import { stepOfWave } from './waves';

type Marks = Omit<Asked<'label'>, 'hosts'>;

const LONGEST_MANUAL = 150;

/** Only the inventory says what a host had before. */
function marksBefore({ view }: Cluster, host: string, { labels = {}, taints = [] }: Marks): Marks {
  const [oldLabels, oldTaints] = ['node_labels', 'node_taints'].map((name) =>
    valueVar(view, host, name),
  );
  const restored = Object.entries(labels).flatMap(([key, value]) => {
    const old = oldLabels instanceof Map && oldLabels.has(key) ? String(oldLabels.get(key)) : null;
    return old === value ? [] : [[key, old]];
  });
  const written = Array.isArray(oldTaints) ? oldTaints.map(String) : [];
  const retainted = taints.flatMap((taint) => {
    const { name } = readTaint(taint);
    const old = written.find((one) => readTaint(one).name === name);
    if (old !== undefined) return old === taint ? [] : old;
    return taint.endsWith('-') ? [] : `${name}-`;
  });
  return {
    ...(restored.length > 0 && { labels: Object.fromEntries(restored) }),
    ...(retainted.length > 0 && { taints: retainted }),
  };
}

function oppositeOf(asked: Asked<'label'>, before: Cluster): Operation[] {
  const matched = matchHosts(asked.hosts, before.view.groups).hosts;
  const alike = groupBy(matched, (host) => JSON.stringify(marksBefore(before, host, asked)));
  return [...alike.values()].flatMap((hosts) => {
    const marks = marksBefore(before, hosts[0]!, asked);
    // Under the same pattern, an edit of the group is undone in the group.
    const pattern = alike.size === 1 ? asked.hosts : hosts.join(',');
    return marks.labels || marks.taints ? [{ label: { hosts: pattern, ...marks } }] : [];
  });
}

const ranAny = (run: EndedRun, tasks: string[]): boolean =>
  stepsOfTasks(run, ...tasks).some((one) => mayHaveRun(run.progress, one));

export const hasUpkeepToUndo = (run: EndedRun): boolean =>
  ranAny(run, [...WORK_TASKS, ...LABEL_TASKS]);

/** Nothing undoes a reboot, a renewal, an upgrade or a member's new start. */
export function upkeepUndone(
  run: EndedRun,
  asked: readonly Operation[],
  before: Cluster,
): Operation[] {
  const wavesFor = maintenanceWaves(run, before);
  const undone = asked.flatMap((operation): Operation[] => {
    if ('label' in operation)
      return ranAny(run, LABEL_TASKS) ? oppositeOf(operation.label, before) : [];
    if (!('maintain' in operation)) return [];
    const { run: command, manual, reboot } = operation.maintain;
    const hosts = wavesFor(operation.maintain).flatMap(([host, wave]) => {
      const work = stepOfWave(wave, ...WORK_TASKS);
      return work && mayHaveRun(run.progress, work) ? [host] : [];
    });
    if (hosts.length === 0) return [];
    const what = `Undo: ${[command, manual].filter(Boolean).join('; ')}`.replace(/\s+/g, ' ');
    return [
      { maintain: { hosts: hosts.join(','), manual: what.slice(0, LONGEST_MANUAL), reboot } },
    ];
  });
  return undone.reverse();
}
