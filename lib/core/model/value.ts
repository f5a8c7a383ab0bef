/** Python tells 1.0 from 1, and so does a rendered template. */
export class Float {
  constructor(readonly value: number) {}
}

/** A `!vault` value. It is never decrypted. */
export class VaultText {
  constructor(readonly ciphertext: string) {}
}

/** An `!unsafe` string, which Ansible does not treat as a template. */
export class UnsafeText {
  constructor(readonly text: string) {}
}

/**
 * An Ansible variable's value. A `number` is an integer; one too large for it is a `bigint`.
 * Mappings are `Map`s so that key order survives and `__proto__` is an ordinary key.
 */
export type Value =
  null | boolean | number | bigint | string | Float | VaultText | UnsafeText | Value[] | ValueMap;
export type ValueMap = Map<string, Value>;

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export function valueFromJson(json: Json): Value {
  if (typeof json === 'number') return Number.isInteger(json) ? json : new Float(json);
  if (json === null || typeof json !== 'object') return json;
  if (Array.isArray(json)) return json.map(valueFromJson);
  const { __ansible_vault: ciphertext, __ansible_unsafe: unsafe } = json;
  if (typeof ciphertext === 'string') return new VaultText(ciphertext);
  return typeof unsafe === 'string' ? new UnsafeText(unsafe) : mapFromJson(json);
}

export function mapFromJson(json: Record<string, Json>): ValueMap {
  return new Map(Object.entries(json).map(([key, item]) => [key, valueFromJson(item)]));
}

/** In the form that `ansible-inventory --list` prints. Secrets are not masked here. */
export function valueToJson(value: Value): Json {
  if (typeof value === 'bigint') return Number(value);
  if (value === null || typeof value !== 'object') return value;
  if (value instanceof Float) return value.value;
  if (value instanceof VaultText) return { __ansible_vault: value.ciphertext };
  if (value instanceof UnsafeText) return { __ansible_unsafe: value.text };
  if (Array.isArray(value)) return value.map(valueToJson);
  return Object.fromEntries([...value].map(([key, item]) => [key, valueToJson(item)]));
}
