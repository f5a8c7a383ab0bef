import type { ReactNode } from 'react';
import type { ClusterName } from '@/lib/contract/common';

export function ClusterOptions({ clusters }: { clusters: ClusterName[] }): ReactNode {
  return clusters.map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ));
}
