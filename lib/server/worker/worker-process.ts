// A process and not a thread: one large allocation in a thread aborts the whole server.
import { fork, type ChildProcess } from 'node:child_process';
import type { Call, FromWorker, Outcome, ToWorker } from './messages';

export interface Budget {
  /** Counted from the last of the request's body to arrive. */
  seconds: number;
  megabytes: number;
}

export interface Task extends Call {
  /** The change or the cluster that it is about. One subject cannot take every worker. */
  subject: string;
  /** A page is waiting for it. */
  isUrgent?: boolean;
  /** Who may ask how far it has got. */
  sender?: string;
  body?: ReadableStreamDefaultReader<Uint8Array>;
}

interface Running {
  task: Task;
  deadline: NodeJS.Timeout;
  startedAt?: number;
  stage?: string;
  settle(outcome: Outcome): void;
}

/** V8 ends a process whose heap is full with one of the first two, and the kernel with the last. */
const OUT_OF_MEMORY = ['SIGABRT', 'SIGTRAP', 'SIGKILL'];

const pastLimit = (limit: string): Outcome => ({
  problems: [{ cause: `this goes past the limit of ${limit} for one request, so it was stopped` }],
});

/** Runs one task at a time, so that ending it fails no other. */
export class WorkerProcess {
  running: Running | undefined;
  hasEnded = false;
  private readonly child: ChildProcess;

  constructor(
    file: string,
    private readonly budget: Budget,
  ) {
    this.child = fork(file, {
      // Under so high a limit, V8 would let a heap grow fourfold before it collects the garbage.
      execArgv: [`--max-old-space-size=${budget.megabytes}`, '--heap-growing-percent=50'],
      serialization: 'advanced',
    });
    this.child.on('message', (message) => this.receive(message as FromWorker));
    this.child.on('error', ({ message }) => this.end({ failure: message }));
    this.child.on('exit', (code, signal) => {
      this.end(
        signal && OUT_OF_MEMORY.includes(signal)
          ? pastLimit(`${budget.megabytes.toLocaleString('en')} MB of memory`)
          : { failure: `The worker ended with ${signal ?? code}.` },
      );
    });
  }

  run(task: Task): Promise<Outcome> {
    const { seconds } = this.budget;
    return new Promise((settle) => {
      this.send({ type: 'call', job: task.job, args: task.args });
      const deadline = setTimeout(() => this.end(pastLimit(`${seconds} seconds`)), seconds * 1000);
      this.running = { task, deadline, settle };
    });
  }

  /** Postgres rolls back the transaction that it had open. */
  end(outcome: Outcome = { failure: 'The worker was stopped.' }): void {
    this.hasEnded = true;
    this.child.kill('SIGKILL');
    this.finish(outcome);
  }

  private finish(outcome: Outcome): void {
    clearTimeout(this.running?.deadline);
    this.running?.settle(outcome);
    this.running = undefined;
  }

  private send(message: ToWorker): void {
    // A send fails only when the worker has died, and its exit says why.
    this.child.send(message, () => {});
  }

  private receive(message: FromWorker): void {
    const { running } = this;
    if (!running) return;
    if (message.type === 'started') running.startedAt = performance.now();
    if (message.type === 'progress') running.stage = message.stage;
    if (message.type === 'read') void this.sendChunk(running);
    if (message.type === 'done') this.finish(message.outcome);
  }

  private async sendChunk(running: Running): Promise<void> {
    const reply = await running.task.body?.read().then(
      ({ value }): ToWorker => ({ type: 'chunk', bytes: value }),
      (): ToWorker => ({ type: 'cut-off' }),
    );
    if (this.running !== running) return;
    running.deadline.refresh();
    this.send(reply ?? { type: 'chunk' });
  }
}
