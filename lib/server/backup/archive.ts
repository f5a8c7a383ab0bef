// A backup is its header's line, then gzipped JSON lines under AES-256-GCM, then the tag.
// The tag covers the header too, so no byte can change or go missing unnoticed.
import { createCipheriv, createDecipheriv } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import * as z from 'zod';
import { deriveKey } from '../encryption';
import { damaged, parseHeader, type Header } from './header';

const TAG_BYTES = 16;
const LONGEST_HEADER = 256 * 1024;
const NEWLINE = 10;

const rowSchema = z.array(z.string().nullable());
export type Row = z.infer<typeof rowSchema>;

/** Each table's line is followed by its rows, in Postgres's own text for each value. */
const entrySchema = z.union([
  rowSchema,
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({ sequence: z.string(), value: z.string() }),
]);
export type Entry = z.infer<typeof entrySchema>;

export interface Archive {
  header: Header;
  /** Fails at its end if the file was changed, so use nothing from it before then. */
  entries(secret: string): AsyncGenerator<Entry>;
}

/** The file appears whole or not at all, and only its owner can read it. */
export async function writeArchive(
  file: string,
  header: Header,
  secret: string,
  entries: AsyncIterable<Entry>,
): Promise<void> {
  const firstLine = Buffer.from(`${JSON.stringify(header)}\n`);
  const nonce = Buffer.from(header.nonce, 'hex');
  const cipher = createCipheriv('aes-256-gcm', deriveKey('backup', secret), nonce);
  cipher.setAAD(firstLine);

  async function* lines(): AsyncGenerator<string> {
    for await (const entry of entries) yield `${JSON.stringify(entry)}\n`;
  }
  async function* encrypt(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    yield firstLine;
    for await (const chunk of chunks) yield cipher.update(chunk);
    yield Buffer.concat([cipher.final(), cipher.getAuthTag()]);
  }

  const unfinished = `${file}.unfinished-${process.pid}`;
  try {
    const output = createWriteStream(unfinished, { mode: 0o600, flags: 'wx', flush: true });
    await pipeline(lines, createGzip(), encrypt, output);
    await rename(unfinished, file);
  } finally {
    await rm(unfinished, { force: true });
  }
}

async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let begun: Buffer[] = [];
  for await (const chunk of chunks) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      yield Buffer.concat([...begun, chunk.subarray(start, end)]).toString();
      begun = [];
    }
    begun.push(chunk.subarray(start));
  }
}

async function readEnds(file: string): Promise<{ firstLine: Buffer; tag: Buffer; size: number }> {
  const handle = await open(file);
  try {
    const { size } = await handle.stat();
    const { buffer: start } = await handle.read(Buffer.alloc(LONGEST_HEADER));
    const position = Math.max(0, size - TAG_BYTES);
    const { buffer: tag } = await handle.read(Buffer.alloc(TAG_BYTES), { position });
    return { firstLine: start.subarray(0, start.indexOf(NEWLINE) + 1 || size), tag, size };
  } finally {
    await handle.close();
  }
}

export async function openArchive(file: string): Promise<Archive> {
  const { firstLine, tag, size } = await readEnds(file);
  const header = parseHeader(firstLine.toString());

  async function* entries(secret: string): AsyncGenerator<Entry> {
    const nonce = Buffer.from(header.nonce, 'hex');
    const decipher = createDecipheriv('aes-256-gcm', deriveKey('backup', secret), nonce);
    decipher.setAAD(firstLine).setAuthTag(tag);
    const plain = createGunzip();
    try {
      const body = createReadStream(file, { start: firstLine.length, end: size - TAG_BYTES - 1 });
      const reading = pipeline(body, decipher, plain);
      reading.catch(() => undefined);
      for await (const line of linesOf(plain)) yield entrySchema.parse(JSON.parse(line));
      await reading;
    } catch {
      throw damaged();
    }
  }
  return { header, entries };
}
