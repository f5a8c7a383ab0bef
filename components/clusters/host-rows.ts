import type { HostRow, Report } from '@/lib/contract/clusters';
import type { NodeReport } from '@/lib/core/model';
import { attentionTest } from '../evidence/machines';

/** Small, because 5,000 of them go to the browser. */
export interface HostLine extends HostRow {
  node?: NodeReport['state'] | 'missing' | 'unseen';
  version?: string;
  cordoned?: true;
  attention?: true;
}

export function hostLines({ hosts, live }: Report): HostLine[] {
  const machines = new Map(live.machines.map((row) => [row.host, row]));
  const needsAttention = attentionTest(live);
  return hosts.map((host) => {
    const row = machines.get(host.name);
    if (!row) return host;
    const { node } = row;
    return {
      ...host,
      ...(typeof node === 'object'
        ? { node: node.state, version: node.version, ...(node.cordoned && { cordoned: true }) }
        : node !== 'not-expected' && { node }),
      ...(needsAttention(row) && { attention: true }),
    };
  });
}
