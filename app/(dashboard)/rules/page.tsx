import type { ReactNode } from 'react';
import { RuleLink } from '@/components/plan/findings';
import { Card, PageHeader } from '@/components/ui/layout';
import { StatusBadge } from '@/components/ui/status';
import { Table } from '@/components/ui/table';
import { Prose } from '@/components/ui/text';
import { authorise } from '@/lib/server/pages';
import { isSignedIn } from '@/lib/server/permissions';
import { listRules } from '@/lib/server/reference';

export const metadata = { title: 'Rules' };

export default async function RulesPage(): Promise<ReactNode> {
  await authorise(isSignedIn);
  return (
    <>
      <PageHeader title="Rules">
        Every plan is judged by all of these. A block cannot be waived; an acknowledgement takes the
        reviewer’s written reason.
      </PageHeader>
      <Card flush>
        <Table
          label="Rules"
          rows={listRules()}
          keyOf={({ id }) => id}
          columns={[
            {
              title: 'Rule',
              className: 'whitespace-nowrap',
              cell: ({ id }) => <RuleLink rule={id} />,
            },
            { title: 'At most', cell: ({ severity }) => <StatusBadge status={severity} /> },
            {
              title: 'Fires when',
              minor: true,
              cell: ({ firesWhen }) => <Prose text={firesWhen} />,
            },
          ]}
        />
      </Card>
    </>
  );
}
