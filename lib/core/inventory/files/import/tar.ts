import { InputError, type RawFile } from '../../../model';
import { limitError, LIMITS } from '../limits';

const BLOCK = 512;
const decoder = new TextDecoder();

function field(bytes: Uint8Array, start: number, length: number): string {
  return decoder.decode(bytes.subarray(start, start + length)).split('\0', 1)[0]!;
}

/** Judges by the first header's checksum, which is taken with its own field as spaces. */
export function isTar(bytes: Uint8Array): boolean {
  if (bytes.length < BLOCK) return false;
  const sum = bytes
    .subarray(0, BLOCK)
    .reduce((total, byte, index) => total + (index >= 148 && index < 156 ? 32 : byte), 0);
  return sum === parseInt(field(bytes, 148, 8), 8);
}

/** A symbolic link becomes a file that holds its target, as it does in a zip. */
export function readTar(bytes: Uint8Array): RawFile[] {
  const damaged = new InputError({ cause: 'the tar archive is damaged or cut short' });
  const files = new Map<string, Uint8Array>();
  // Long names come in an entry of their own, before the one that they describe.
  let long: { path?: string; link?: string } = {};
  for (let offset = 0, count = 0; bytes[offset] !== 0; count++) {
    if (count > LIMITS.files * 2) throw limitError('files');
    const header = bytes.subarray(offset, offset + BLOCK);
    const size = parseInt(field(header, 124, 12), 8);
    const body = bytes.subarray(offset + BLOCK, offset + BLOCK + size);
    if (!isTar(header) || body.length !== size) throw damaged;
    offset += BLOCK + Math.ceil(size / BLOCK) * BLOCK;

    const type = field(header, 156, 1);
    if (type === 'L') long.path = field(body, 0, size);
    else if (type === 'K') long.link = field(body, 0, size);
    else if (type === 'x') {
      const records = decoder.decode(body);
      long.path = /^\d+ path=(.*)$/m.exec(records)?.[1];
      long.link = /^\d+ linkpath=(.*)$/m.exec(records)?.[1];
    } else {
      const folder = field(header, 257, 6) === 'ustar' ? field(header, 345, 155) : '';
      const path = long.path ?? (folder && `${folder}/`) + field(header, 0, 100);
      const link = long.link ?? field(header, 157, 100);
      long = {};
      if (type === '' || type === '0') files.set(path, body);
      if (type === '1' && files.has(link)) files.set(path, files.get(link)!);
      if (type === '2') files.set(path, new TextEncoder().encode(link));
    }
  }
  return [...files].map(([path, content]) => ({ path, bytes: content }));
}
