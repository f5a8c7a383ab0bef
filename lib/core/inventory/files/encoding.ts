import { getBOMEncoding, isomorphicDecode, isomorphicEncode } from '@exodus/bytes/encoding-lite.js';
import { utf16fromStringLoose } from '@exodus/bytes/utf16.js';
import type { RawFile, SourceFile } from '../../model';
import { cached } from './collections';

export function textFile(path: string, text: string): SourceFile {
  return text.startsWith('\ufeff')
    ? { path, text: text.slice(1), encoding: 'utf-8-bom' }
    : { path, text, encoding: 'utf-8' };
}

/** Bytes that are not Unicode become one character each, so any legacy code page survives. */
export function decodeFile({ path, bytes }: RawFile): SourceFile {
  const marked = getBOMEncoding(bytes);
  const encoding = marked === 'utf-8' ? 'utf-8-bom' : (marked ?? 'utf-8');
  try {
    return {
      path,
      text: new TextDecoder(marked ?? 'utf-8', { fatal: true }).decode(bytes),
      encoding,
    };
  } catch {
    return { path, text: isomorphicDecode(bytes), encoding: 'latin1' };
  }
}

export function encodeFile({ text, encoding }: SourceFile): Uint8Array {
  if (encoding === 'latin1') return isomorphicEncode(text);
  const marked = encoding === 'utf-8' ? text : `\ufeff${text}`;
  if (encoding.startsWith('utf-8')) return new TextEncoder().encode(marked);
  if (encoding === 'utf-16le') return utf16fromStringLoose(marked, 'uint8-le');
  return utf16fromStringLoose(marked, 'uint8-be');
}

/** As git counts them, each with its line end. */
export const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export const linesOf = cached(({ text }: SourceFile): readonly string[] => splitLines(text));

export function lineEndOf(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';
}
