import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import type { Drift } from '@/lib/core/model';
import { Card } from '../ui/layout';
import { Badge } from '../ui/status';
import { Prose } from '../ui/text';
import { Age } from './age';
import { FixButton } from './fix-button';

const SHOWN_OF_A_TYPE = 5;

const NAMES: Record<Drift['type'], string> = {
  'forgotten-member': 'Member not in the inventory',
  'unjoined-member': 'Never joined etcd',
  'unstarted-member': 'Member never started',
  learner: 'Still a learner',
  'etcd-servers': 'Stale --etcd-servers',
  'join-endpoint': 'Stale join address',
  'certificate-name': 'Name missing from a certificate',
  'forgotten-node': 'Node not in the inventory',
  'unjoined-node': 'Never joined',
  'node-name': 'Node under another name',
  'node-address': 'Node at another address',
};

interface DriftProps {
  clusterId: string;
  canPlan: boolean;
}

function DriftItem({ drift, clusterId, canPlan }: DriftProps & { drift: Drift }): ReactNode {
  const { type, etcd, subject, message, fix, change, at } = drift;
  return (
    <li className="flex flex-col gap-1.5 px-4 py-3">
      <p className="flex flex-wrap items-center gap-2 text-xs">
        <Badge word={NAMES[type]} tone="warn" />
        <Age at={at} />
      </p>
      <p>
        <Prose text={message} />
      </p>
      <p className="text-muted">
        <span className="text-ink font-medium">Fix: </span>
        <Prose text={fix} />
      </p>
      {canPlan && change && (
        <FixButton {...{ clusterId, type, etcd, subject }} title={change.title} />
      )}
    </li>
  );
}

export function DriftCard({ drift, ...props }: DriftProps & { drift: Drift[] }): ReactNode {
  if (drift.length === 0) return null;
  const types = [...new Set(drift.map(({ type }) => type))];
  return (
    <Card id="drift" title="Drift" aside={count(drift.length, 'difference')} flush>
      <ul aria-label="Drift" className="divide-y">
        {types.flatMap((type) => {
          const alike = drift.filter((one) => one.type === type);
          const more = alike.length - SHOWN_OF_A_TYPE;
          return [
            ...alike
              .slice(0, SHOWN_OF_A_TYPE)
              .map((one, index) => <DriftItem key={`${type} ${index}`} drift={one} {...props} />),
            more > 0 && (
              <li key={type} className="text-muted px-4 py-2">
                And {more.toLocaleString('en')} more like it. The Hosts tab can list all that need
                attention.
              </li>
            ),
          ];
        })}
      </ul>
    </Card>
  );
}
