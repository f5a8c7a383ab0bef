import { Float, UnsafeText, VaultText, type Value, type ValueMap } from '../../model';
import { isHarmlessValue, isSecretName, MASK } from './names';
import { maskLogin } from './places';
import { maskText } from './text';

/** What is hidden beside the secrets that a name or a place gives away. */
export interface Hiding {
  /** The whole variable is a secret, whatever its name. */
  isSecret?: boolean;
  /** Text is hidden, while numbers and switches show. */
  hidesText?: boolean;
  /** Hides known values inside a text. */
  byValue?(text: string): string;
  /** Whether a field is hidden like the text of an unknown variable. */
  hidesField?(name: string): boolean;
}

/** Text and numbers as text. A switch, a list or an encrypted value has none. */
export function textOf(value: Value): string | undefined {
  if (value instanceof UnsafeText) return value.text;
  if (value instanceof Float) return String(value.value);
  return typeof value === 'object' || typeof value === 'boolean' ? undefined : String(value);
}

/** In `{ name: DB_PASSWORD, value: … }` the value goes by that name. */
export function fieldName(map: ValueMap, key: string): string {
  const label = map.get('name');
  return key === 'value' && typeof label === 'string' ? label : key;
}

/** Hides what a secret's name holds, however deep, and credentials inside any text. */
export function maskValue(name: string, value: Value, outer: Hiding = {}): Value {
  const hiding = isSecretName(name) ? { ...outer, isSecret: true } : outer;
  const { isSecret, hidesText, byValue = (text) => text, hidesField } = hiding;
  if (Array.isArray(value)) return value.map((item) => maskValue(name, item, hiding));
  if (value instanceof Map) {
    const entries = [...value].map(([key, item]): [string, Value] => {
      const inner = hidesField?.(key) ? { ...hiding, hidesText: true } : hiding;
      return [key, maskValue(fieldName(value, key), item, inner)];
    });
    return new Map(entries);
  }
  const text = textOf(value);
  if (text === undefined) return value;
  if (typeof value !== 'string' && !(value instanceof UnsafeText)) {
    return isSecret || byValue(text) !== text ? MASK : value;
  }
  const isHarmless = typeof value === 'string' && isHarmlessValue(isSecret ? name : '', text);
  if (isHarmless) return value;
  if (isSecret || hidesText) return MASK;
  const shown = maskText(byValue(maskLogin(name, text, () => MASK)));
  return typeof value === 'string' ? shown : new UnsafeText(shown);
}

/** An encrypted value is of no use to a reader, and could be attacked at leisure. */
export function withoutCiphertext(value: Value): Value {
  if (value instanceof VaultText) return MASK;
  if (Array.isArray(value)) return value.map(withoutCiphertext);
  if (!(value instanceof Map)) return value;
  return new Map([...value].map(([key, item]) => [key, withoutCiphertext(item)]));
}
