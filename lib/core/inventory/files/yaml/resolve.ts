import { Float, type Value } from '../../../model';
import { integerValue } from '../values';

const WORDS = new Map<string, Value>([
  ['', null],
  ['~', null],
]);
const MEANINGS = {
  null: null,
  yes: true,
  true: true,
  on: true,
  no: false,
  false: false,
  off: false,
};
for (const [word, value] of Object.entries(MEANINGS)) {
  const capitalised = word[0]!.toUpperCase() + word.slice(1);
  for (const spelling of [word, capitalised, word.toUpperCase()]) WORDS.set(spelling, value);
}

const INTEGER = /^[-+]?(?:0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const FLOAT =
  /^(?:(?:[-+]?\d[\d_]*\.|\.\d)[\d_]*(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*)$/;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|[ \t]+)(\d\d?)(:\d\d:\d\d)(?:\.(\d*))?(?:[ \t]*(Z|([-+])(\d\d?)(:\d\d)?))?$/;
const LONGEST_NUMBER = 4300;

function readInteger(text: string): Value {
  const digits = text.replace(/^[-+]|_/g, '');
  if (digits === '0b' || digits === '0x') return text;
  const size = digits
    .split(':')
    .map((part) => BigInt(/^0\d+$/.test(digits) ? `0o${part}` : part))
    .reduce((total, part) => total * 60n + part);
  return integerValue(text.startsWith('-') ? -size : size);
}

function readFloat(text: string): Float {
  const parts = text.replace(/^[-+]|_/g, '').split(':');
  const size = parts.reduce(
    (total, part) => total * 60 + Number(part.replace(/\.inf/i, '1e999')),
    0,
  );
  return new Float(text.startsWith('-') ? -size : size);
}

/** Python's `isoformat`, which is how Ansible hands a timestamp on. */
function readTimestamp(parts: RegExpExecArray): string {
  const [, year, month, day, hour, rest, fraction = '', zone, sign, zoneHour, zoneMinute] = parts;
  const two = (digits = ''): string => digits.padStart(2, '0');
  const micros = fraction.slice(0, 6).padEnd(6, '0');
  const offset = zone ? `${sign ?? '+'}${two(zoneHour)}${zoneMinute ?? ':00'}` : '';
  const time = `${two(hour)}${rest}${Number(micros) ? `.${micros}` : ''}`;
  return `${year}-${two(month)}-${two(day)}T${time}${offset.replace('-00:00', '+00:00')}`;
}

/** The value of an unquoted scalar, by PyYAML's reading of YAML 1.1. */
export function resolvePlain(text: string): Value {
  if (text.length <= 5 && WORDS.has(text)) return WORDS.get(text) as Value;
  if (!'0123456789+-.'.includes(text[0]!) || text.length > LONGEST_NUMBER) return text;
  if (INTEGER.test(text)) return readInteger(text);
  if (FLOAT.test(text) || NOT_FINITE.test(text)) return readFloat(text);
  const timestamp = TIMESTAMP.exec(text);
  return timestamp ? readTimestamp(timestamp) : text;
}

/** JSON's `1e3` is a number, though YAML 1.1's is text. */
export function resolveJson(text: string): Value {
  return /^-?\d+[.eE]/.test(text) ? new Float(Number(text)) : resolvePlain(text);
}

/** The value of a scalar with one of YAML's own tags; undefined if it does not suit the tag. */
export function resolveTagged(type: string, text: string): Value | undefined {
  if (type === 'str' || type === 'python/unicode' || type === 'binary') return text;
  if (type === 'null') return null;
  const value = resolvePlain(type === 'bool' ? text.toLowerCase() : text);
  const isInteger = typeof value === 'number' || typeof value === 'bigint';
  if (type === 'float' && !(value instanceof Float)) {
    return Number.isNaN(Number(text || 'empty')) ? undefined : new Float(Number(text));
  }
  const suits =
    type === 'float' ||
    type === 'timestamp' ||
    (type === 'int' && isInteger) ||
    (type === 'bool' && typeof value === 'boolean');
  return suits ? value : undefined;
}
