import { encodeFile, filesOfRun, splitLines, type Secrets } from '../../inventory';
import type { Encoding, InventorySource, Piece, SourceFile } from '../../model';

type Copy = Extract<Piece, { from: string }>;

interface Line {
  text: string;
  offset: number;
  length: number;
  /** From the first hidden character to the last. */
  secret?: { start: number; end: number };
}

const markOf = (encoding: Encoding): Uint8Array => encodeFile({ path: '', text: '', encoding });

function bytesOf(text: string, encoding: Encoding): Uint8Array {
  return encodeFile({ path: '', text, encoding }).subarray(markOf(encoding).length);
}

function hiddenSpan(text: string, shown: string): Line['secret'] {
  if (text === shown) return undefined;
  let [start, tail] = [0, 0];
  // A secret may itself begin or end with the mask's character.
  while (text[start] === shown[start] && text[start] !== '*') start++;
  const isShared = (at: number): boolean => text.at(at) === shown.at(at) && text.at(at) !== '*';
  while (start + tail < text.length && isShared(-1 - tail)) tail++;
  return { start, end: text.length - tail };
}

function linesOf({ text, encoding }: SourceFile, secrets: Secrets): Line[] {
  const shown = splitLines(secrets.mask(text));
  let next = markOf(encoding).length;
  return splitLines(text).map((line, index) => {
    const [offset, length] = [next, bytesOf(line, encoding).length];
    next += length;
    return { text: line, offset, length, secret: hiddenSpan(line, shown[index] ?? '') };
  });
}

/** Where the controller holds each secret already, by its encoding and its text. */
export function knownSecrets(
  from: Copy['from'],
  source: InventorySource,
  secrets: Secrets,
): Map<string, Copy> {
  const known = new Map<string, Copy>();
  for (const file of filesOfRun(source).filter(({ text }) => secrets.mask(text) !== text)) {
    const size = (text: string): number => bytesOf(text, file.encoding).length;
    for (const { text, offset, secret } of linesOf(file, secrets)) {
      if (!secret) continue;
      const hidden = text.slice(secret.start, secret.end);
      known.set(`${file.encoding} ${hidden}`, {
        from,
        path: file.path,
        offset: offset + size(text.slice(0, secret.start)),
        length: size(hidden),
      });
    }
  }
  return known;
}

const base64Of = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

function literalOf(text: string, encoding: Encoding): Piece {
  const isPlain = encoding.startsWith('utf-8') || (encoding === 'latin1' && !/[^\0-~]/.test(text));
  return isPlain ? { text } : { base64: base64Of(bytesOf(text, encoding)) };
}

function append(pieces: Piece[], piece: Piece): void {
  const last = pieces.at(-1);
  if (last && 'from' in last && 'from' in piece) {
    const isSameFile = last.from === piece.from && last.path === piece.path;
    if (isSameFile && last.offset + last.length === piece.offset) {
      last.length += piece.length;
      return;
    }
  }
  if (last && 'text' in last && 'text' in piece && last.secret === piece.secret) {
    last.text += piece.text;
    return;
  }
  pieces.push({ ...piece });
}

function newLine({ text, secret }: Line, encoding: Encoding, known: Map<string, Copy>): Piece[] {
  if (!secret) return [literalOf(text, encoding)];
  const hidden = text.slice(secret.start, secret.end);
  return [
    literalOf(text.slice(0, secret.start), encoding),
    known.get(`${encoding} ${hidden}`) ?? { ...literalOf(hidden, encoding), secret: true },
    literalOf(text.slice(secret.end), encoding),
  ];
}

/** `after` as stretches of `before` and new text. Only a secret that is not `known` is spelt out. */
export function piecesOf(
  before: SourceFile | undefined,
  after: SourceFile,
  known: Map<string, Copy>,
  secrets: Secrets,
): Piece[] {
  const { path, encoding } = after;
  const old = before?.encoding === encoding ? linesOf(before, secrets) : [];
  const firstAt = new Map(old.map(({ text }, index) => [text, index] as const).reverse());
  const mark = markOf(encoding);
  const pieces: Piece[] = mark.length > 0 ? [{ base64: base64Of(mark) }] : [];
  let next = 0;
  for (const line of linesOf(after, secrets)) {
    const index = old[next]?.text === line.text ? next : firstAt.get(line.text);
    if (index === undefined) {
      for (const piece of newLine(line, encoding, known)) append(pieces, piece);
    } else {
      const { offset, length } = old[index]!;
      append(pieces, { from: 'before', path, offset, length });
      next = index + 1;
    }
  }
  return pieces;
}

export function literalBytes(piece: { text: string } | { base64: string }): Uint8Array {
  if ('text' in piece) return new TextEncoder().encode(piece.text);
  return Uint8Array.from(atob(piece.base64), (character) => character.charCodeAt(0));
}
