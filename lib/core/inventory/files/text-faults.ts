import type { Problem } from '../../model';

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n|\r|\n/).length;
}

/** Text copied from a web page or typed with an input method has spaces that are not spaces. */
export function invisibleSpaces(text: string, file: string): Problem[] {
  if (!/[\u00a0\u200b\u3000\ufeff]/.test(text)) return [];
  const found = /^[^#;"'\r\n]*?([\u00a0\u200b\u3000\ufeff])/m.exec(text);
  if (!found) return [];
  const code = found[1]!.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  const cause = `this line holds an invisible character (U+${code}) that Ansible does not take as a space`;
  return [{ file, line: lineAt(text, found.index), cause }];
}
