import type { Encoding, RawFile, SourceFile } from '../model/source';

const MARKS: [Encoding, number[]][] = [
  ['utf-8-bom', [0xef, 0xbb, 0xbf]],
  ['utf-16le', [0xff, 0xfe]],
  ['utf-16be', [0xfe, 0xff]],
];

export function textFile(path: string, text: string): SourceFile {
  return text.startsWith('\ufeff')
    ? { path, text: text.slice(1), encoding: 'utf-8-bom' }
    : { path, text, encoding: 'utf-8' };
}

/** Bytes that are not Unicode become one character each, so any legacy code page survives. */
export function decodeFile({ path, bytes }: RawFile): SourceFile {
  const marked = MARKS.find(([, mark]) => mark.every((byte, index) => bytes[index] === byte));
  const encoding = marked?.[0] ?? 'utf-8';
  try {
    const decoder = new TextDecoder(encoding.replace('-bom', ''), { fatal: true, ignoreBOM: true });
    return { path, text: decoder.decode(bytes.subarray(marked?.[1].length)), encoding };
  } catch {
    return { path, text: decodeBytewise(bytes), encoding: 'latin1' };
  }
}

// TextDecoder's "latin1" is Windows-1252, which does not give the same bytes back.
function decodeBytewise(bytes: Uint8Array): string {
  const chunks: string[] = [];
  for (let start = 0; start < bytes.length; start += 8192) {
    chunks.push(String.fromCharCode(...bytes.subarray(start, start + 8192)));
  }
  return chunks.join('');
}

export function encodeFile({ text, encoding }: SourceFile): Uint8Array {
  if (encoding === 'utf-8') return new TextEncoder().encode(text);
  if (encoding === 'utf-8-bom') return new TextEncoder().encode(`\ufeff${text}`);
  if (encoding === 'latin1') return Uint8Array.from(text, (character) => character.charCodeAt(0));
  const marked = `\ufeff${text}`;
  const view = new DataView(new ArrayBuffer(marked.length * 2));
  for (let index = 0; index < marked.length; index++) {
    view.setUint16(index * 2, marked.charCodeAt(index), encoding === 'utf-16le');
  }
  return new Uint8Array(view.buffer);
}

export function lineEndOf(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';
}
