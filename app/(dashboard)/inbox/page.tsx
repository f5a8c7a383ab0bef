import type { ReactNode } from 'react';
import { Inbox } from '@/components/review/inbox';
import { PageHeader } from '@/components/ui/layout';
import { NextPage } from '@/components/ui/table';
import { authorise, orNotFound, pageQuery, type RouteProps } from '@/lib/server/pages';
import { canView } from '@/lib/server/permissions';
import { listInbox } from '@/lib/server/review/inbox';

export const metadata = { title: 'Inbox' };

export default async function InboxPage(props: RouteProps): Promise<ReactNode> {
  const user = await authorise(canView);
  const inbox = await orNotFound(listInbox(user, { ...(await pageQuery(props)), limit: 200 }));
  return (
    <>
      <PageHeader title="Inbox" />
      {(inbox.items.length > 0 || !inbox.nextCursor) && <Inbox items={inbox.items} />}
      <NextPage cursor={inbox.nextCursor} />
    </>
  );
}
