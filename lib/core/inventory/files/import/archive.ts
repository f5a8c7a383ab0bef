import { Gunzip, Unzip, UnzipInflate, unzipSync, zipSync } from 'fflate';
import { InputError, locate, type InventorySource, type RawFile } from '../../../model';
import { encodeFile } from '../encoding';
import { limitError, LIMITS, MAX_BYTES } from '../limits';
import { compareText, isClutter, normalisePath } from '../paths';
import { isTar, readTar } from './tar';

/** Deflate grows a chunk at most a thousandfold, so a bomb is stopped soon after the limit. */
const CHUNK = 8192;

const isZip = (bytes: Uint8Array): boolean =>
  bytes[0] === 0x50 && bytes[1] === 0x4b && (bytes[2] === 3 || bytes[2] === 5);
const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** By content, whatever the name. */
export function isArchive({ bytes }: RawFile): boolean {
  return isZip(bytes) || isGzip(bytes) || isTar(bytes);
}

function feed(bytes: Uint8Array, stream: { push(chunk: Uint8Array, final: boolean): void }): void {
  for (let start = 0; start < bytes.length; start += CHUNK) {
    stream.push(bytes.subarray(start, start + CHUNK), start + CHUNK >= bytes.length);
  }
}

function gunzip(bytes: Uint8Array): Uint8Array {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const stream = new Gunzip((chunk) => {
    size += chunk.length;
    if (size > MAX_BYTES) throw limitError('megabytes');
    chunks.push(chunk);
  });
  feed(bytes, stream);
  const whole = new Uint8Array(size);
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

/** The sizes that the zip's directory declares for the files worth unpacking. */
function declaredSizes(bytes: Uint8Array): Map<string, number> {
  const sizes = new Map<string, number>();
  let [total, count] = [0, 0];
  unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      if (++count > LIMITS.files) throw limitError('files');
      if (/[/\\]$/.test(name) || isClutter(name)) return false;
      total += originalSize;
      if (total > MAX_BYTES) throw limitError('megabytes');
      sizes.set(name, originalSize);
      return false;
    },
  });
  return sizes;
}

/** Streams the contents, because a declared size may be a lie. */
function readZip(bytes: Uint8Array): RawFile[] {
  const sizes = declaredSizes(bytes);
  const files: RawFile[] = [];
  const stream = new Unzip((entry) => {
    const size = sizes.get(entry.name);
    if (size === undefined) return;
    sizes.delete(entry.name);
    const content = new Uint8Array(size);
    let filled = 0;
    entry.ondata = (error, chunk, final) => {
      if (error) throw error;
      content.set(chunk, filled);
      filled += chunk.length;
      if (final && filled === size) files.push({ path: entry.name, bytes: content });
    };
    entry.start();
  });
  const expected = sizes.size;
  stream.register(UnzipInflate);
  feed(bytes, stream);
  if (files.length !== expected) throw new Error('files are missing');
  return files;
}

function readEntries(bytes: Uint8Array): RawFile[] {
  try {
    if (isZip(bytes)) return readZip(bytes);
    const tar = isGzip(bytes) ? gunzip(bytes) : bytes;
    if (isTar(tar)) return readTar(tar);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError({ cause: 'the archive is damaged, cut short or protected by a password' });
  }
  throw new InputError({ cause: 'this is not a zip, tar or tar.gz archive' });
}

/** The files of a zip, tar or tar.gz, in memory. Nothing is written anywhere. */
export function unpackArchive(raw: RawFile): RawFile[] {
  try {
    const files = readEntries(raw.bytes).filter(({ path }) => !isClutter(path));
    if (files.length > LIMITS.files) throw limitError('files');
    return files.map(({ path, bytes }) => {
      const inside = normalisePath(path);
      if (inside) return { path: inside, bytes };
      throw new InputError({ cause: `${JSON.stringify(path)} points outside the archive` });
    });
  } catch (error) {
    throw locate(error, { file: raw.path });
  }
}

/** The same inventory always gives the same bytes. */
export function packInventory(source: InventorySource): Uint8Array {
  const files = source.files.toSorted((left, right) => compareText(left.path, right.path));
  // A zip stores local time, so a local date is the same in every time zone.
  const mtime = new Date(2000, 0, 1, 12);
  return zipSync(Object.fromEntries(files.map((file) => [file.path, encodeFile(file)])), { mtime });
}
