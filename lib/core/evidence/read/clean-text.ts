import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

const TERMINAL_CODE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][\w]|[=>])/g;
const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b\n]*\x1b?|[()])?$|\r+$/;
const UNUSUAL = /[\x1b\r\u00a0\u200b\ufeff]/;
const LONGEST_CODE = 512;

/** Takes out what terminals, Windows and chat programs add to copied output. */
export function cleanText(text: string): string {
  if (!UNUSUAL.test(text)) return text;
  return text
    .replace(TERMINAL_CODE, '')
    .replace(/\r+\n?/g, '\n')
    .replace(/[\u200b\ufeff]/g, '')
    .replaceAll('\u00a0', ' ');
}

/** `cleanText` for chunks, which may end inside a character, a colour code or a line end. */
export class TextCleaner {
  private decoder: TextDecoder | undefined;
  private firstBytes: Uint8Array = new Uint8Array();
  private held = '';

  push(chunk: string | Uint8Array): string {
    const text = this.held + (typeof chunk === 'string' ? chunk : this.decode(chunk));
    this.held = UNFINISHED.exec(text.slice(-LONGEST_CODE))?.[0] ?? '';
    return cleanText(text.slice(0, text.length - this.held.length));
  }

  end(): string {
    return cleanText(this.held + (this.decoder?.decode() ?? ''));
  }

  private decode(chunk: Uint8Array): string {
    if (this.decoder) return this.decoder.decode(chunk, { stream: true });
    this.firstBytes =
      this.firstBytes.length > 0 ? Uint8Array.from([...this.firstBytes, ...chunk]) : chunk;
    if (this.firstBytes.length < 2) return '';
    // PowerShell's `>` writes UTF-16, with a mark of two bytes.
    this.decoder = new TextDecoder(getBOMEncoding(this.firstBytes) ?? 'utf-8');
    return this.decoder.decode(this.firstBytes, { stream: true });
  }
}
