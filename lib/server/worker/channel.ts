// A worker's end of its line to the server.
import { once } from 'node:events';
import { outcomeOf } from './jobs';
import type { FromWorker, ToWorker } from './messages';

let isWorker = false;

function send(message: FromWorker): void {
  process.send?.(message);
}

/** Says how far long work has got, in words for the person who is waiting. */
export function reportProgress(stage: string): void {
  if (isWorker) send({ type: 'progress', stage });
}

/** The body of the request in hand. Nothing of it is fetched before it is read. */
export function requestBody(): ReadableStream<Uint8Array> {
  async function pull(stream: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    send({ type: 'read' });
    const [reply] = (await once(process, 'message')) as [ToWorker];
    if (reply.type !== 'chunk') stream.error(new Error('The request was cut off.'));
    else if (reply.bytes) stream.enqueue(reply.bytes);
    else stream.close();
  }
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}

export function takeCalls(): void {
  isWorker = true;
  process.on('message', async (message: ToWorker) => {
    if (message.type !== 'call') return;
    send({ type: 'started' });
    send({ type: 'done', outcome: await outcomeOf(message) });
  });
  // A terminal signals the whole group. The server ends its workers once it has drained.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
  process.on('disconnect', () => process.exit());
}
