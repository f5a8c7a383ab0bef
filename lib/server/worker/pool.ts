import { availableParallelism } from 'node:os';
import type { Outcome } from './messages';
import { WorkerProcess, type Budget, type Task } from './worker-process';

const BUDGET: Budget = { seconds: 120, megabytes: 2_048 };
const MOST_WORKERS = 8;
const MOST_ON_ONE_SUBJECT = 2;
/** So that one is ready while the other is held up. */
const FEWEST_WORKERS = 2;
/** One core is left to the request thread. */
const AT_ONCE = Math.min(Math.max(availableParallelism() - 1, 1), 4);
/** A task that has run this long no longer counts against `AT_ONCE`, so nobody queues behind it. */
const LONG_MS = 500;
const IDLE_MS = 60_000;

interface Waiting {
  task: Task;
  settle(outcome: Promise<Outcome>): void;
}

function isQuick({ running }: WorkerProcess): boolean {
  if (!running) return false;
  return running.startedAt === undefined || performance.now() - running.startedAt < LONG_MS;
}

export class WorkerPool {
  /** The first that is free is taken, so the early ones have what is wanted in their caches. */
  private workers: WorkerProcess[] = [];
  private readonly queue: Waiting[] = [];
  private lookAgain: NodeJS.Timeout | undefined;
  private readonly shrink = setTimeout(() => this.endIdle(FEWEST_WORKERS), IDLE_MS).unref();

  constructor(
    private readonly file: string,
    private readonly budget = BUDGET,
  ) {
    this.addWorker();
  }

  run(task: Task): Promise<Outcome> {
    return new Promise((settle) => {
      this.queue.push({ task, settle });
      this.assign();
    });
  }

  /** How far this sender's tasks have got, of those that say. */
  stages(sender: string): string[] {
    return this.workers.flatMap(({ running }) =>
      running?.task.sender === sender && running.stage ? [running.stage] : [],
    );
  }

  /** Ends the free workers after the first `kept`. */
  endIdle(kept: number): void {
    for (const worker of this.workers.slice(kept)) if (!worker.running) worker.end();
  }

  stop(): void {
    this.queue.length = 0;
    for (const worker of this.workers) worker.end();
  }

  private addWorker(): WorkerProcess {
    const worker = new WorkerProcess(this.file, this.budget);
    this.workers.push(worker);
    return worker;
  }

  private nextInLine(): Waiting | undefined {
    const busy = this.workers.filter(({ running }) => running);
    if (busy.length >= MOST_WORKERS || busy.filter(isQuick).length >= AT_ONCE) return undefined;
    const hasRoom = ({ task }: Waiting): boolean =>
      busy.filter(({ running }) => running?.task.subject === task.subject).length <
      MOST_ON_ONE_SUBJECT;
    const ready = this.queue.filter(hasRoom);
    return ready.find(({ task }) => task.isUrgent) ?? ready[0];
  }

  private assign(): void {
    this.workers = this.workers.filter(({ hasEnded }) => !hasEnded);
    for (let next = this.nextInLine(); next; next = this.nextInLine()) {
      this.queue.splice(this.queue.indexOf(next), 1);
      const worker = this.workers.find(({ running }) => !running) ?? this.addWorker();
      next.settle(worker.run(next.task).finally(() => this.assign()));
      if (this.workers.length < FEWEST_WORKERS) this.addWorker();
    }
    this.shrink.refresh();
    clearTimeout(this.lookAgain);
    if (this.queue.length > 0) this.lookAgain = setTimeout(() => this.assign(), LONG_MS / 5);
  }
}
