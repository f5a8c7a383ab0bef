// One download to disk, which goes on where an earlier try or an earlier run stopped.
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { algorithmOf, fileChecksum } from '../folder';
import { FetchError, refusal, withRetries, type Ask, type Reply } from './http';

export interface Download {
  request(ask: Ask): Promise<Reply>;
  /** Without one nothing could tell two halves of different files, so it is never resumed. */
  checksum: string | undefined;
  partial: string;
  target: string;
  onBytes(count: number): void;
}

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export async function hasChecksum(path: string, checksum: string): Promise<boolean> {
  return existsSync(path) && (await fileChecksum(path, algorithmOf(checksum))) === checksum;
}

/** Whether it built on bytes that were there already. */
async function fetchRest({ request, checksum, partial, onBytes }: Download): Promise<boolean> {
  const start = checksum ? sizeOf(partial) : 0;
  const reply = await request({ headers: { range: start > 0 ? `bytes=${start}-` : undefined } });
  if (start > 0 && reply.statusCode === 416) {
    await reply.body.dump();
    return true;
  }
  const resumes = start > 0 && reply.statusCode === 206;
  if (!resumes && reply.statusCode !== 200) throw await refusal(reply);
  // Not a stream, which drops what it has yet to write when the connection breaks.
  const file = openSync(partial, resumes ? 'a' : 'w');
  try {
    for await (const chunk of reply.body as AsyncIterable<Buffer>) {
      writeFileSync(file, chunk);
      onBytes(chunk.length);
    }
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
  return resumes;
}

/** The target appears only whole and checked. */
export async function download(job: Download): Promise<void> {
  const { checksum, partial, target } = job;
  if (checksum && (await hasChecksum(target, checksum))) return;
  mkdirSync(dirname(partial), { recursive: true });
  const fetchAndCheck = async (): Promise<void> => {
    const resumed = await fetchRest(job);
    const found = checksum && (await fileChecksum(partial, algorithmOf(checksum)));
    if (found === checksum) return;
    rmSync(partial);
    throw new FetchError(
      `its checksum is ${found}, not ${checksum}`,
      resumed ? 'passing' : 'lasting',
    );
  };
  await withRetries(fetchAndCheck, () => (checksum ? sizeOf(partial) : 0));
  mkdirSync(dirname(target), { recursive: true });
  renameSync(partial, target);
}
