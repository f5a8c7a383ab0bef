import { gzipSync } from 'fflate';
import type { RawFile } from '../../model';

const BLOCK = 512;
// tar warns about a file from 1970 or from the future.
const MODIFIED = Date.UTC(2020, 0, 1) / 1000;

const octal = (value: number, width: number): string =>
  `${value.toString(8).padStart(width - 1, '0')}\0`;

function headerOf({ path, bytes }: RawFile, isPrivate: boolean): Uint8Array {
  const header = new Uint8Array(BLOCK);
  const put = (offset: number, text: string): void => header.set(Buffer.from(text), offset);
  const mode = /\.(?:sh|mjs)$/.test(path) ? 0o755 : 0o644;
  put(0, path);
  put(100, octal(isPrivate ? mode & 0o700 : mode, 8) + octal(0, 8) + octal(0, 8));
  put(124, `${octal(bytes.length, 12)}${octal(MODIFIED, 12)}${' '.repeat(8)}0`);
  put(257, 'ustar\u000000');
  const sum = header.reduce((total, byte) => total + byte, 0);
  put(148, octal(sum, 7));
  return header;
}

/** A tar.gz, which every controller can open. Paths must be under 100 bytes. */
export function packArchive(files: readonly RawFile[], isPrivate = false): Uint8Array {
  const blocks = files.flatMap((file) => [
    headerOf(file, isPrivate),
    file.bytes,
    new Uint8Array(-file.bytes.length & (BLOCK - 1)),
  ]);
  return gzipSync(Buffer.concat([...blocks, new Uint8Array(2 * BLOCK)]), { mtime: 0 });
}
