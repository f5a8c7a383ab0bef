import { Float, UnsafeText, VaultText, type Value } from '../../model';

export function integerValue(integer: bigint): number | bigint {
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
}

/** Spelt so that both Python and YAML 1.1 read a finite float back. */
export function floatText(value: number): string {
  const text = Object.is(value, -0) ? '-0' : String(value);
  return text.includes('.') ? text : text.replace(/(?=e)|$/, '.0');
}

/** A mapping's key as Ansible's JSON spells it; undefined for what cannot be a key. */
export function keyText(key: Value): string | undefined {
  if (key === null || typeof key !== 'object') return String(key);
  if (key instanceof Float) return floatText(key.value);
  return key instanceof UnsafeText ? key.text : undefined;
}

export function sameValue(left: Value | undefined, right: Value | undefined): boolean {
  if (left === right) return true;
  if (left instanceof Float) return right instanceof Float && Object.is(left.value, right.value);
  if (left instanceof UnsafeText) return right instanceof UnsafeText && left.text === right.text;
  if (left instanceof VaultText) {
    return right instanceof VaultText && left.ciphertext === right.ciphertext;
  }
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, at) => sameValue(item, right[at]));
  }
  if (left instanceof Map && right instanceof Map) {
    if (left.size !== right.size) return false;
    return [...left].every(([key, item]) => sameValue(item, right.get(key)));
  }
  return false;
}
