import { Float, UnsafeText, VaultText, type Value } from '../../../model';
import { floatText } from '../values';
import { resolvePlain } from '../yaml/resolve';

const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/gu;
const PLAIN_IN_BLOCK = /^[\w/](?:[\w./=@+[\]-]|:(?=[\w/:]))*$/;
const PLAIN_IN_FLOW = /^[\w/][\w./=@+-]*$/;

export function isPrintable(text: string): boolean {
  return text.search(UNPRINTABLE) < 0;
}

/** `\uXXXX` means the same in YAML, JSON and Python. */
export function escapeUnprintable(text: string): string {
  return text.replace(UNPRINTABLE, (found) =>
    found === '\n' ? '\\n' : `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

const quoted = (text: string): string => `"${escapeUnprintable(text.replace(/["\\]/g, '\\$&'))}"`;

export function yamlText(text: string, style: 'block' | 'flow' | 'json'): string {
  const shape = style === 'block' ? PLAIN_IN_BLOCK : PLAIN_IN_FLOW;
  const isPlain = style !== 'json' && shape.test(text) && resolvePlain(text) === text;
  // PyYAML reads a date as a date, where we keep its text.
  return isPlain && !/^\d{4}-\d/.test(text) ? text : quoted(text);
}

function yamlFloat(value: number): string {
  if (Number.isFinite(value)) return floatText(value);
  return Number.isNaN(value) ? '.nan' : `${value < 0 ? '-' : ''}.inf`;
}

/** On one line. */
export function flowValue(value: Value): string {
  if (typeof value === 'string') return yamlText(value, 'flow');
  if (value instanceof Float) return yamlFloat(value.value);
  if (value instanceof UnsafeText) return `!unsafe ${quoted(value.text)}`;
  if (value instanceof VaultText) return `!vault ${quoted(value.ciphertext)}`;
  if (Array.isArray(value)) return `[${value.map(flowValue).join(', ')}]`;
  if (!(value instanceof Map)) return String(value);
  return `{${[...value].map((pair) => pair.map(flowValue).join(': ')).join(', ')}}`;
}

/** What follows `key:` on a line that begins with `margin`. */
export function blockValue(value: Value, margin: string, indent: string): string {
  const inner = margin + indent;
  if (value === null) return '';
  if (typeof value === 'string') return ` ${yamlText(value, 'block')}`;
  if (value instanceof VaultText && /^(?:[\w$;.-]+\n)+$/.test(value.ciphertext)) {
    return ` !vault |\n${value.ciphertext.trimEnd().replace(/^/gm, inner)}`;
  }
  if (value instanceof Map && value.size > 0) {
    return [...value]
      .map(([key, item]) => `\n${inner}${blockEntry(key, item, inner, indent)}`)
      .join('');
  }
  if (Array.isArray(value) && value.length > 0) {
    const itemText = (item: Value): string =>
      typeof item === 'string' ? yamlText(item, 'block') : flowValue(item);
    return value.map((item) => `\n${inner}- ${itemText(item)}`).join('');
  }
  return ` ${flowValue(value)}`;
}

export function blockEntry(key: string, value: Value, margin: string, indent: string): string {
  return `${yamlText(key, 'block')}:${blockValue(value, margin, indent)}`;
}

/** With an empty `indent`, on one line. */
export function jsonValue(value: Value, margin: string, indent: string): string {
  if (typeof value === 'string') return quoted(value);
  if (value instanceof UnsafeText) return `{"__ansible_unsafe": ${quoted(value.text)}}`;
  if (value instanceof VaultText) return `{"__ansible_vault": ${quoted(value.ciphertext)}}`;
  if (!Array.isArray(value) && !(value instanceof Map)) return flowValue(value);
  const inner = margin + indent;
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const items = Array.isArray(value)
    ? value.map((item) => jsonValue(item, inner, indent))
    : [...value].map(([key, item]) => `${quoted(key)}: ${jsonValue(item, inner, indent)}`);
  if (!indent || items.length === 0) return `${open}${items.join(', ')}${close}`;
  return `${open}\n${inner}${items.join(`,\n${inner}`)}\n${margin}${close}`;
}
