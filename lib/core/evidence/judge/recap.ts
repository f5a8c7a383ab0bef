import type { CheckResult, Difference } from '../../model/expectation';
import { counted } from '../../text/words';
import { cannotTell, CheckOutput, fail, pass, unreadable, type CheckRun } from './output';

export interface PlaybookRun extends CheckRun {
  /** Hosts that the run must have reached. */
  hosts?: readonly string[];
  /** The run takes a host out of the cluster. */
  removes?: boolean;
}

/** Judges a playbook's run by its recap. A clean recap of a removal is never a pass. */
export function judgeRecap(text: string, run: PlaybookRun = {}): CheckResult {
  const output = new CheckOutput(text, run);
  // What tasks print can look like damaged evidence, so only the last recap is read.
  const start = text.lastIndexOf('PLAY RECAP');
  const recap = new CheckOutput(text.slice(Math.max(start, 0)), {});
  const rows = recap.observations('recap').at(-1)?.items ?? [];
  if (rows.length === 0 && !run.exitCode)
    return unreadable(recap.fault ? recap : output, 'a PLAY RECAP with a host in it');

  const differences: Difference[] = rows
    .filter(({ failed, unreachable }) => failed + unreachable > 0)
    .map(({ host, failed, unreachable }) => ({
      subject: host,
      expected: 'failed=0 and unreachable=0',
      found: `failed=${failed} unreachable=${unreachable}`,
    }));
  if (run.exitCode)
    differences.push({
      subject: 'ansible-playbook',
      expected: 'exit status 0',
      found: String(run.exitCode),
    });
  if (differences.length > 0) return fail(differences);

  // Several playbooks in one command print a recap each.
  if (recap.lines.some((line) => /^(PLAY|TASK) \[/.test(line))) {
    return cannotTell('The run went on after this recap, and its last one is missing.');
  }
  const listedHosts = new Set(rows.map(({ host }) => host));
  const missing = (run.hosts ?? []).filter((host) => !listedHosts.has(host));
  if (start < 0 || missing.length > 0 || rows.every(({ host }) => host === 'localhost')) {
    return cannotTell(
      'The recap is cut short, or the run did not reach every host that it should have.',
      missing.map((subject) => ({ subject, expected: 'a line in the recap', found: 'none' })),
    );
  }
  const clean = `No failure on ${counted(rows.length, 'host')}.`;
  return run.removes
    ? cannotTell(
        `${clean} That does not prove the removal, which Kubespray can skip silently: the checks that follow do.`,
      )
    : pass(clean);
}
