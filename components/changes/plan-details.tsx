import Link from 'next/link';
import type { ReactNode } from 'react';
import type { ChangeDetail, RevisionSummary } from '@/lib/contract/changes';
import { BOARD_NOTES, type BoardNote, type Plan } from '@/lib/core/model';
import { Card } from '../ui/layout';
import { Facts, Mono } from '../ui/text';

interface PlanDetailsProps {
  change: ChangeDetail;
  revision: RevisionSummary;
  plan: Plan;
}

export function PlanDetails({ change, revision, plan }: PlanDetailsProps): ReactNode {
  const { tag, treatedAs } = plan.kubespray;
  const inventory = (
    <>
      <Link
        href={`/clusters/${change.cluster.id}/inventory/${revision.inventoryRevision}`}
        className="link"
      >
        Revision {revision.inventoryRevision}
      </Link>
      , at <Mono>{plan.inventory.path}</Mono>
    </>
  );
  const notes = Object.entries(BOARD_NOTES).map(([key, label]): [string, ReactNode] => [
    label,
    plan.board?.[key as BoardNote],
  ]);
  return (
    <Card
      title={
        notes.some(([, text]) => text)
          ? 'Change board notes, versions and digest'
          : 'Versions and digest'
      }
      folded
    >
      <Facts
        stacked
        rows={[
          ['Kubespray', treatedAs ? `${tag}, treated as ${treatedAs}` : tag],
          ['Upgraded from', plan.kubespray.from?.tag],
          ['Inventory', inventory],
          ...notes,
          ['Digest', <Mono key="digest">{plan.digest}</Mono>],
        ]}
      />
    </Card>
  );
}
