// What the server and a worker say to each other. All of it is plain data.
import type { Problem } from '@/lib/core/model';
import type { Refusal } from '../errors';

export interface Call {
  job: string;
  args: unknown[];
}

/** An error's class does not cross from one process to another, so its fields do. */
export type Outcome =
  | { value: unknown }
  | { problems: Problem[] }
  | { refusal: Pick<Refusal, 'code' | 'message' | 'reasons'> }
  | { failure: string };

export type ToWorker =
  | ({ type: 'call' } & Call)
  /** Answers a `read`. Without bytes, the request's body has ended. */
  | { type: 'chunk'; bytes?: Uint8Array }
  | { type: 'cut-off' };

export type FromWorker =
  | { type: 'started' }
  | { type: 'read' }
  | { type: 'progress'; stage: string }
  | { type: 'done'; outcome: Outcome };
