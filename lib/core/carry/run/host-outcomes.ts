import { cleanText } from '../../evidence';
import type { HostOutcome, RecapRow } from '../../model';
import { hasFailed, HELPER_HOSTS, lastRecapRows } from '../judge/recap';

// Hosts that stop together differ only by run_once tasks and by what each one skips.
const CLEAR_LEAD_IN_TASKS = 100;

/** Kubespray sets any_errors_fatal, so by default one failure stops hosts that show failed=0. */
function othersWentOn(output: string, rows: readonly RecapRow[]): boolean {
  const log = cleanText(output);
  if (log.includes('NO MORE HOSTS LEFT')) return false;
  const lastFailure = [...log.matchAll(/^\s*(fatal|failed): \[/gm)].at(-1)?.index;
  if (lastFailure !== undefined) return /^\s*PLAY \[/m.test(log.slice(lastFailure));
  const furthest = Math.max(...rows.filter(hasFailed).map(({ ok }) => ok));
  return rows.every((row) => hasFailed(row) || row.ok >= furthest + CLEAR_LEAD_IN_TASKS);
}

/**
 * How far each of `hosts` got in a playbook that failed. Undefined where the recap blames no host.
 * `batch` are the hosts that run the same tasks, and so can be compared.
 */
export function hostOutcomes(
  output: string,
  hosts: readonly string[],
  batch: readonly string[],
): HostOutcome[] | undefined {
  const rows = lastRecapRows(output).filter(
    (row) => !HELPER_HOSTS.includes(row.host) || hasFailed(row),
  );
  if (!rows.some(hasFailed)) return undefined;
  const alike = rows.filter((row) => hasFailed(row) || batch.includes(row.host));
  const wentOn = batch.length > 0 && othersWentOn(output, alike);
  const byHost = new Map(rows.map((row) => [row.host, row]));
  const named = [...(batch.length > 0 ? batch : hosts), ...alike.map(({ host }) => host)];
  return [...new Set(named)].map((host) => {
    const row = byHost.get(host);
    if (row?.unreachable) return { host, state: 'unreachable' };
    if (row?.failed) return { host, state: 'failed' };
    return { host, state: row && wentOn ? 'finished' : 'stopped' };
  });
}
