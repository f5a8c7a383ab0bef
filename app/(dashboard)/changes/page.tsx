import type { ReactNode } from 'react';
import { ChangeTable } from '@/components/changes/change-table';
import { Card, PageHeader } from '@/components/ui/layout';
import { NextPage } from '@/components/ui/table';
import { Tabs } from '@/components/ui/tabs';
import type { ChangeQuery } from '@/lib/contract/changes';
import { listChanges } from '@/lib/server/changes/queries';
import { authorise, orNotFound, pageQuery, searchParam, type RouteProps } from '@/lib/server/pages';
import { canView } from '@/lib/server/permissions';

export const metadata = { title: 'Changes' };

const FILTERS: { label: string; status?: ChangeQuery['status'] }[] = [
  { label: 'All' },
  { label: 'Open', status: 'open' },
  { label: 'In review', status: 'in-review' },
  { label: 'Approved', status: 'approved' },
  { label: 'Running', status: 'running' },
  { label: 'Done', status: 'done' },
];

export default async function ChangesPage(props: RouteProps): Promise<ReactNode> {
  const user = await authorise(canView);
  const wanted = await searchParam(props, 'status');
  const status = FILTERS.find((filter) => filter.status === wanted)?.status;
  const changes = await orNotFound(listChanges({ ...(await pageQuery(props)), status }, user));
  const tabs = FILTERS.map((filter) => ({
    label: filter.label,
    href: filter.status ? `/changes?status=${filter.status}` : '/changes',
    current: filter.status === status,
  }));
  return (
    <>
      <PageHeader title="Changes" />
      <Tabs label="Status" tabs={tabs} />
      <Card flush>
        <ChangeTable changes={changes.items} empty="No change here" />
        <NextPage cursor={changes.nextCursor} keep={{ status }} />
      </Card>
    </>
  );
}
