import type { ReactNode } from 'react';
import { AuditTable } from '@/components/accounts/audit-table';
import { Card, PageHeader } from '@/components/ui/layout';
import { NextPage } from '@/components/ui/table';
import { listAuditEvents } from '@/lib/server/audit';
import { authorise, orNotFound, pageQuery, type RouteProps } from '@/lib/server/pages';
import { canReadAudit } from '@/lib/server/permissions';

export const metadata = { title: 'Audit' };

export default async function AuditPage(props: RouteProps): Promise<ReactNode> {
  await authorise(canReadAudit);
  const events = await orNotFound(listAuditEvents({}, await pageQuery(props)));
  return (
    <>
      <PageHeader title="Audit">Who did what, newest first. Events are only ever added.</PageHeader>
      <Card flush>
        <AuditTable events={events.items} />
        <NextPage cursor={events.nextCursor} />
      </Card>
    </>
  );
}
