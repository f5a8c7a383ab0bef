import { counted, listed, type CheckResult, type Difference, type RecapRow } from '../../model';
import { cannotTell, CheckOutput, fail, pass, unreadable, type CheckRun } from './output';

export interface PlaybookRun extends CheckRun {
  /** How many playbooks the command runs. Each prints a recap. */
  playbooks: number;
  /** Hosts that the run must have reached. */
  hosts: readonly string[];
  /** The only hosts that its limit lets it reach. */
  allowed?: readonly string[];
}

/** Neither is a cluster host, and Kubespray has plays for both. */
export const HELPER_HOSTS = ['localhost', 'bastion'];

const HEADING = 'PLAY RECAP';

export const hasRecap = (text: string): boolean => text.includes(HEADING);
export const hasFailed = ({ failed, unreachable }: RecapRow): boolean => failed + unreachable > 0;

/** What tasks print can look like damaged evidence, so each recap is read apart from the tasks. */
function recapsIn(text: string): CheckOutput[] {
  const [before, ...recaps] = text.split(HEADING);
  const parts = recaps.map((one) => HEADING + one.split(/PLAY \[|TASK \[/, 1)[0]);
  return (parts.length > 0 ? parts : [before!]).map((part) => new CheckOutput(part, {}));
}

const rowsOf = (recap: CheckOutput): RecapRow[] => recap.observations('recap').at(-1)?.items ?? [];

export const lastRecapRows = (text: string): RecapRow[] => rowsOf(recapsIn(text).at(-1)!);

function failuresOf(rows: readonly RecapRow[], exitCode: number | undefined): Difference[] {
  const hosts = rows.filter(hasFailed).map(({ host, failed, unreachable }) => ({
    subject: host,
    expected: 'failed=0 and unreachable=0',
    found: `failed=${failed} unreachable=${unreachable}`,
  }));
  const status = { subject: 'The command', expected: 'exit status 0', found: String(exitCode) };
  return exitCode ? [...hosts, status] : hosts;
}

export function judgeRecap(text: string, run: PlaybookRun): CheckResult {
  // A paste may begin with earlier tries.
  const recaps = recapsIn(text).slice(run.exitCode === undefined ? -run.playbooks : 0);
  const rows = recaps.flatMap(rowsOf);
  const failures = failuresOf(rows, run.exitCode);
  if (failures.length > 0) return fail(failures);
  const unread = recaps.find((one) => rowsOf(one).length === 0);
  if (unread)
    return unreadable(
      unread.fault ? unread : new CheckOutput(text, run),
      'a PLAY RECAP with a host in it',
    );

  const after = new CheckOutput(text.slice(Math.max(text.lastIndexOf(HEADING), 0)), {});
  // Ansible prints errors that it ignores, so only in a paste is one a sign of a later try.
  const isLater =
    run.exitCode === undefined ? /^((PLAY|TASK) \[|ERROR!|\[ERROR\])/ : /^(PLAY|TASK) \[/;
  const wentOn = after.lines.some((line) => isLater.test(line));
  if (wentOn || (recaps.length < run.playbooks && !run.cut))
    return cannotTell('The run went on after this recap, and its last one is missing.');

  const reached = new Set(rows.map(({ host }) => host));
  const missing = run.hosts.filter((host) => !reached.has(host));
  if (!hasRecap(text) || missing.length > 0 || rows.every(({ host }) => host === 'localhost')) {
    return cannotTell(
      'The recap is cut short, or the run did not reach every host that it should have.',
      missing.map((subject) => ({ subject, expected: 'a line in the recap', found: 'none' })),
    );
  }
  const allowed = new Set([...(run.allowed ?? reached), ...HELPER_HOSTS]);
  const strangers = [...reached].filter((host) => !allowed.has(host));
  if (strangers.length > 0) {
    return cannotTell(
      `The recap lists ${listed(strangers)}, which the limit leaves out. This is another step’s output, or the command ran without its limit.`,
    );
  }
  return pass(`No failure on ${counted(reached.size, 'host')}.`);
}
