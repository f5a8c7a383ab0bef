'use client';

import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import { NewChangeButton } from '../changes/new-change';
import { newOperation } from '../editor/new-operation';

const VERBS = { remove: 'Remove', replace: 'Replace' } as const;

export function SelectionActions({
  clusterId,
  hosts,
}: {
  clusterId: string;
  hosts: string[];
}): ReactNode {
  const howMany = count(hosts.length, 'host');
  return (['remove', 'replace'] as const).map((type) => (
    <NewChangeButton
      key={type}
      clusterId={clusterId}
      label={`${VERBS[type]} ${howMany}…`}
      draft={() => ({
        title: `${VERBS[type]} ${hosts.length <= 3 ? hosts.join(', ') : howMany}`,
        operations: hosts.map((host) => newOperation(type, host)),
      })}
    />
  ));
}

export function NewReplacement({
  clusterId,
  deadHost,
}: {
  clusterId: string;
  deadHost: string;
}): ReactNode {
  return (
    <NewChangeButton
      clusterId={clusterId}
      label={`Plan: Replace ${deadHost} with another machine`}
      draft={() => ({
        title: `Replace ${deadHost}`,
        unreachable: [deadHost],
        operations: [newOperation('replace', deadHost)],
      })}
    />
  );
}

export function NewRecovery({ clusterId }: { clusterId: string }): ReactNode {
  return (
    <NewChangeButton
      clusterId={clusterId}
      label="Plan: Recover etcd"
      draft={() => ({ title: 'Recover etcd', operations: [newOperation('recover')] })}
    />
  );
}
