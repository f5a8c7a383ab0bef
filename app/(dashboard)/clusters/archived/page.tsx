import { Archive } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Card, Empty, PageHeader } from '@/components/ui/layout';
import { NextPage } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { listClusters } from '@/lib/server/clusters/fleet';
import { authorise, orNotFound, pageQuery, type RouteProps } from '@/lib/server/pages';
import { canView } from '@/lib/server/permissions';

export const metadata = { title: 'Archived clusters' };

export default async function ArchivedPage(props: RouteProps): Promise<ReactNode> {
  const user = await authorise(canView);
  const query = { ...(await pageQuery(props)), archived: true };
  const { items, nextCursor } = await orNotFound(listClusters(user, query));
  const byName = items.toSorted((left, right) => left.name.localeCompare(right.name));
  return (
    <>
      <PageHeader title="Archived clusters" trail={[{ href: '/clusters', label: 'Clusters' }]} />
      <Card flush>
        {items.length === 0 && (
          <Empty icon={Archive} title="No cluster is archived">
            An admin removes a cluster under its Settings.
          </Empty>
        )}
        <ul className="divide-y">
          {byName.map(({ id, name, archivedAt }) => (
            <li key={id} className="flex flex-wrap justify-between gap-x-4 px-4 py-2.5">
              <Link href={`/clusters/${id}`} className="link font-medium wrap-anywhere">
                {name}
              </Link>
              <span className="text-muted">{archivedAt && <Time at={archivedAt} />}</span>
            </li>
          ))}
        </ul>
        <NextPage cursor={nextCursor} />
      </Card>
    </>
  );
}
