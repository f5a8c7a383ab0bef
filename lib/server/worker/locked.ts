import { db, type Transaction } from '../db/client';
import { inWorker } from './jobs';

/**
 * `inWorker` for work that pages and commands share. A command's transaction cannot move to another
 * process, and need not: its whole request is in a worker already.
 */
export function inWorkerUnlessLocked<Input, Result>(
  job: string,
  work: (tx: Transaction, input: Input) => Promise<Result>,
): (tx: Transaction, subject: string, input: Input) => Promise<Result> {
  const elsewhere = inWorker(job, (_subject: string, input: Input) => work(db(), input));
  return (tx, subject, input) => (tx === db() ? elsewhere(subject, input) : work(tx, input));
}
