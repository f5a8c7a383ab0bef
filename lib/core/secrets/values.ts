import { UnsafeText, VaultText, type Value } from '../model/value';
import { isHarmlessValue, isSecretName, MASK } from './names';
import { maskText } from './text';

/** Hides what a secret's name holds, however deep, and credentials inside any text. */
export function maskValue(name: string, value: Value): Value {
  return mask(name, value, isSecretName(name));
}

function mask(name: string, value: Value, isSecret: boolean): Value {
  if (value === null || typeof value === 'boolean') return value;
  if (value instanceof VaultText) return MASK;
  if (Array.isArray(value)) return value.map((item) => mask(name, item, isSecret));
  if (value instanceof Map) {
    // The shape of an environment variable: { name: DB_PASSWORD, value: … }
    const label = value.get('name');
    const holdsSecret = (key: string): boolean =>
      isSecretName(key === 'value' && typeof label === 'string' ? label : key);
    return new Map(
      [...value].map(([key, item]) => [key, mask(key, item, isSecret || holdsSecret(key))]),
    );
  }
  if (value instanceof UnsafeText) return isSecret ? MASK : new UnsafeText(maskText(value.text));
  if (typeof value !== 'string') return isSecret ? MASK : value;
  return isSecret && !isHarmlessValue(name, value) ? MASK : maskText(value);
}
