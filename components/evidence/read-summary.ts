import type { EvidenceSummary } from '@/lib/contract/evidence';

/** Such as "etcd member list (3), Nodes (31)". */
export function readText(read: EvidenceSummary['read']): string {
  return read
    .map(({ label, count }) =>
      count === null ? label : `${label} (${count.toLocaleString('en')})`,
    )
    .join(', ');
}
