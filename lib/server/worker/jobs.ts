import { InputError } from '@/lib/core/model';
import { Refusal } from '../errors';
import { logError } from '../log';
import type { Call, Outcome } from './messages';
import type { WorkerPool } from './pool';

// The launcher starts the pool, and Next loads its own copies of this module.
const shared = globalThis as { quorateWorkers?: WorkerPool };

/** There is none in a worker, nor in the commands that serve nobody else. They do the work themselves. */
export const workerPool = (): WorkerPool | undefined => shared.quorateWorkers;

export function setWorkerPool(pool: WorkerPool | undefined): void {
  shared.quorateWorkers = pool;
}

const JOBS = new Map<string, (...args: never[]) => Promise<unknown>>();

/**
 * Has a worker run `work`, for pages. Its arguments and its result are plain data, and the first
 * argument is the id of the change or the cluster that it is about.
 */
export function inWorker<Args extends [subject: string, ...rest: unknown[]], Result>(
  job: string,
  work: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  defineJob(job, work);
  return async (...args) => {
    const pool = workerPool();
    if (!pool) return work(...args);
    return valueOf(await pool.run({ job, args, subject: args[0], isUrgent: true })) as Result;
  };
}

export function defineJob<Args extends unknown[]>(
  job: string,
  work: (...args: Args) => Promise<unknown>,
): void {
  JOBS.set(job, work as (...args: unknown[]) => Promise<unknown>);
}

export async function outcomeOf({ job, args }: Call): Promise<Outcome> {
  try {
    return { value: await JOBS.get(job)!(...(args as never[])) };
  } catch (error) {
    if (error instanceof InputError) return { problems: error.problems };
    if (error instanceof Refusal) {
      const { code, message, reasons } = error;
      return { refusal: { code, message, reasons } };
    }
    logError('A worker failed', error);
    return { failure: `The job ${job} failed in its worker.` };
  }
}

/** Throws what the worker threw. */
export function valueOf(outcome: Outcome): unknown {
  if ('value' in outcome) return outcome.value;
  if ('problems' in outcome) throw new InputError(outcome.problems);
  if ('failure' in outcome) throw new Error(outcome.failure);
  const { code, message, reasons } = outcome.refusal;
  throw new Refusal(code, message, reasons);
}
