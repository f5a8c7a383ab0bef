import { Download, ScrollText } from 'lucide-react';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { AuditFilters } from '@/components/audit/filters';
import { AuditTable } from '@/components/audit/table';
import { VerifyChain } from '@/components/audit/verify';
import { buttonClass } from '@/components/ui/button';
import { Card, Empty, PageHeader } from '@/components/ui/layout';
import { NextPage } from '@/components/ui/table';
import { apiUrl } from '@/lib/client/api';
import { EXPORT_FORMATS, auditFilterSchema } from '@/lib/contract/audit';
import { listActors } from '@/lib/server/accounts/directory';
import { eventFilter, listActions, listAuditEvents } from '@/lib/server/audit/queries';
import { authorise, orNotFound, pageQuery, type RouteProps } from '@/lib/server/pages';
import { canReadAudit, canVerifyAudit, clusterFilter } from '@/lib/server/permissions';
import { clusterNames } from '@/lib/server/search';

export const metadata = { title: 'Audit' };

export default async function AuditPage(props: RouteProps): Promise<ReactNode> {
  const user = await authorise(canReadAudit);
  const filled = Object.entries(await props.searchParams).filter(([, value]) => value);
  const filter = auditFilterSchema.safeParse(Object.fromEntries(filled)).data ?? notFound();
  const [events, actors, actions, clusters] = await Promise.all([
    orNotFound(listAuditEvents(eventFilter(user, filter), await pageQuery(props))),
    listActors(clusterFilter(user, canReadAudit)),
    listActions(),
    clusterNames(user, canReadAudit),
  ]);

  const downloads = EXPORT_FORMATS.map((format) => (
    <a
      key={format}
      href={apiUrl(`/audit-events/export?${new URLSearchParams({ ...filter, format })}`)}
      className={buttonClass()}
    >
      <Download />
      Export {format.toUpperCase()}
    </a>
  ));
  return (
    <>
      <PageHeader title="Audit" actions={downloads}>
        Who did what, newest first. Events are only ever added, each with a hash of all before it.
      </PageHeader>
      {canVerifyAudit(user) && (
        <Card id="chain">
          <VerifyChain />
        </Card>
      )}
      <Card flush>
        <div className="border-b p-4">
          <AuditFilters filter={filter} actors={actors} actions={actions} clusters={clusters} />
        </div>
        {events.items.length === 0 ? (
          <Empty icon={ScrollText} title="No event matches">
            Widen the filter, or clear it.
          </Empty>
        ) : (
          <AuditTable events={events.items} />
        )}
        <NextPage cursor={events.nextCursor} keep={filter} />
      </Card>
    </>
  );
}
