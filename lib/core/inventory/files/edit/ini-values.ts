import { Float, UnsafeText, VaultText, type Value } from '../../../model';
import { parsePythonLiteral } from '../read/python-literal';
import { floatText } from '../values';
import { escapeUnprintable, isPrintable } from './yaml-values';

/** Text of these shapes that we do not read as a literal, Python does not either. */
const PLAINLY_TEXT = /^(?:$|[A-Za-z_/~]|\{\{ *[a-z_]{2}|[\da-f.:/]+$)/;

/** INI has no way to write Vault text, unsafe text, infinity or NaN. */
export function fitsIni(value: Value): boolean {
  if (value instanceof VaultText || value instanceof UnsafeText) return false;
  if (value instanceof Float) return Number.isFinite(value.value);
  return value instanceof Map || Array.isArray(value) ? [...value.values()].every(fitsIni) : true;
}

function pythonLiteral(value: Value): string {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'string') return `'${escapeUnprintable(value.replace(/['\\]/g, '\\$&'))}'`;
  if (value instanceof Float) return floatText(value.value);
  if (Array.isArray(value)) return `[${value.map(pythonLiteral).join(', ')}]`;
  if (!(value instanceof Map)) return String(value);
  const pairs = [...value].map((pair) => pair.map(pythonLiteral).join(': '));
  return `{${pairs.join(', ')}}`;
}

/** One word of a host line. This is for Python's `shlex`, which expands nothing in quotes. */
export function iniWord(text: string): string {
  return /^[\w@%+=:,./~[\]-]*$/.test(text) ? text : `"${text.replace(/["\\]/g, '\\$&')}"`;
}

/** Ansible unquotes a value twice: as a shell word, and then as a Python literal. */
export function iniAssignment(name: string, value: Value): string {
  const isBare =
    typeof value === 'string' &&
    PLAINLY_TEXT.test(value) &&
    isPrintable(value) &&
    parsePythonLiteral(value) === value;
  return `${name}=${iniWord(isBare ? value : pythonLiteral(value))}`;
}
