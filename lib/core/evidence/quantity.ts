const QUANTITY = /^([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)(?:([KMGTPE])i|([numkMGTPE]))?$/;
const DECIMAL_STEPS = 'num kMGTPE';

/** A Kubernetes quantity such as `100m`, `1.5Gi` or `12e6`. Undefined for anything else. */
export function parseQuantity(text: string): number | undefined {
  const [, number, binary, decimal] = QUANTITY.exec(text) ?? [];
  if (number === undefined) return undefined;
  if (binary) return Number(number) * 1024 ** ('KMGTPE'.indexOf(binary) + 1);
  return Number(number) * 1000 ** (DECIMAL_STEPS.indexOf(decimal ?? ' ') - 3);
}

export function quantityText(resource: string, amount: number): string {
  if (resource === 'cpu') return `${amount}m CPU`;
  const isBytes = /^(memory|ephemeral-storage|hugepages-)/.test(resource);
  return isBytes ? `${Math.round(amount / 2 ** 20)}Mi ${resource}` : `${amount} ${resource}`;
}
