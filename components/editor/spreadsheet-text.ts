import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';

/** Excel saves "Unicode text" as UTF-16 with a mark, and plain "CSV" as Windows-1252 with none. */
export function spreadsheetText(bytes: Uint8Array): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}
