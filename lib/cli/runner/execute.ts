import { NOT_SEEN_TO_END, unframe } from '@/lib/core/carry';
import type { Step } from '@/lib/core/model';
import { print } from '../output';
import { invocationsOf, type Invocation, type Runnable } from './invocations';
import { runProgram, type Outcome } from './programs';
import type { Session } from './session';

const FLUSH_MS = 500;
const LARGEST_CHUNK = 64_000;

/** Shows masked lines as they come, and puts them in the journal in chunks. */
class StepLog {
  private chunk = '';
  private readonly mask: (line: string) => string;
  private readonly timer = setInterval(() => this.flush(), FLUSH_MS);

  constructor(
    private readonly session: Session,
    private readonly step: Step,
  ) {
    this.mask = session.masking.stream();
  }

  readonly add = (line: string): void => {
    const masked = this.mask(line);
    print([`  | ${masked}`]);
    this.chunk += `${masked.slice(0, LARGEST_CHUNK)}\n`;
    if (this.chunk.length > LARGEST_CHUNK) this.flush();
  };

  private flush(): void {
    if (this.chunk === '') return;
    this.session.ledger.record({ type: 'log', step: this.step.id, text: this.chunk });
    this.chunk = '';
  }

  close(): void {
    clearInterval(this.timer);
    this.flush();
  }
}

async function invoke(
  { checkout, interruption, lock }: Session,
  { argv, env, host }: Invocation,
  onLine?: (line: string) => void,
): Promise<Outcome> {
  interruption.check();
  const options = { cwd: checkout, env, lock, signal: interruption.signal };
  if (host === undefined) return runProgram(argv, { ...options, onLine });
  const ran = await runProgram(argv, options);
  const outcome = unframe(ran.output, ran.cut) ?? {
    output: `${ran.output}Error: the command was not seen to end on ${host}\n`,
    exitCode: NOT_SEEN_TO_END,
  };
  for (const line of outcome.output.match(/.+/g) ?? []) onLine?.(line);
  return { ...outcome, cut: ran.cut };
}

/** Runs a step's programs until one fails. Its output comes back raw, to be judged. Only a check's is not logged. */
export async function execute(session: Session, step: Step, method: Runnable): Promise<Outcome> {
  const { plan, inventory, ledger, connection } = session;
  const hostsPath = inventory.folder.hostsPath(inventory.hostsName(ledger.progress));
  const log = step.kind === 'check' ? undefined : new StepLog(session, step);
  const whole: Outcome = { output: '', exitCode: 0 };
  try {
    for (const invocation of invocationsOf(plan, method, hostsPath, connection)) {
      const { output, exitCode, cut } = await invoke(session, invocation, log?.add);
      Object.assign(whole, { output: whole.output + output, exitCode, cut: whole.cut || cut });
      if (exitCode !== 0) break;
    }
  } finally {
    log?.close();
  }
  if (whole.exitCode !== 0) session.interruption.check();
  return whole;
}

export function showOutput({ masking }: Session, { output }: Pick<Outcome, 'output'>): void {
  print((masking.text(output).match(/.+/g) ?? []).map((line) => `  | ${line}`));
}
