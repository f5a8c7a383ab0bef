/** The names that `others` lacks. Only `names` is indexed, so `others` may be long. */
export function except(names: readonly string[], others: readonly string[]): string[] {
  const left = new Set(names);
  others.forEach((name) => left.delete(name));
  return names.filter((name) => left.has(name));
}
