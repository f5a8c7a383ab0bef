import { quote } from '../../../shell';

/** Shell source, written as it is meant. Only `\${` is escaped. */
export function source(literals: TemplateStringsArray, ...parts: string[]): string {
  return String.raw({ raw: literals.raw.map((text) => text.replaceAll('\\${', '${')) }, ...parts);
}

/** Words for people, as one shell word on one line. */
export const prose = (text: string): string => quote(text.replace(/[\p{Cc}\s]+/gu, ' '));

export const words = (list: readonly string[]): string => list.map(quote).join(' ');

/** Hands `text` to `command` untouched. The lines that follow the first must not be indented. */
export function hereDocument(command: string, text: string): string {
  let end = 'END';
  while (text.includes(end)) end += '_';
  return `${command} <<'${end}'\n${text.replace(/\n$/, '')}\n${end}`;
}

/** An argument for `printf %b`. */
export function printable(text: string): string {
  const named: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };
  const octal = (found: string): string => `\\0${found.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return quote(text.replace(/[\\\0-\x1f]/g, (found) => named[found] ?? octal(found)));
}
