import type { Metadata } from 'next';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { NewChangeButton } from '@/components/changes/new-change';
import { ArchivedNotice } from '@/components/clusters/removal';
import { buttonClass } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/layout';
import { Tabs } from '@/components/ui/tabs';
import { Mono } from '@/components/ui/text';
import type { RouteProps } from '@/lib/server/pages';
import { canAuthor, canManageClusters, canRemoveClusters, canView } from '@/lib/server/permissions';
import { openCluster } from './load';

type Props = Pick<RouteProps<'id'>, 'params'> & { children: ReactNode };

const TABS = [
  { path: '', label: 'Overview', allowed: canView },
  { path: '/hosts', label: 'Hosts', allowed: canView },
  { path: '/evidence', label: 'Evidence', allowed: canView },
  { path: '/variables', label: 'Variables', allowed: canView },
  { path: '/inventory', label: 'Inventory', allowed: canView },
  { path: '/changes', label: 'Changes', allowed: canView },
  { path: '/procedure', label: 'Check my procedure', allowed: canAuthor },
  { path: '/policy', label: 'Policy', allowed: canView },
  { path: '/settings', label: 'Settings', allowed: canManageClusters },
];

export async function generateMetadata(props: Props): Promise<Metadata> {
  return { title: (await openCluster(props, canView)).cluster.name };
}

export default async function ClusterLayout(props: Props): Promise<ReactNode> {
  const { user, cluster, mayWrite } = await openCluster(props, canView);
  const { id, name, tag, treatAs, revision, inventoryPath, archivedAt } = cluster;
  const open = TABS.filter(({ allowed }) => (archivedAt ? allowed === canView : allowed(user, id)));
  const tabs = open.map(({ path, label }) => ({
    href: `/clusters/${id}${path}`,
    label,
  }));
  return (
    <>
      <PageHeader
        title={name}
        trail={[{ href: '/clusters', label: 'Clusters' }]}
        actions={
          mayWrite(canAuthor) && (
            <>
              <Link href={`/clusters/${id}/changes/from-inventory`} className={buttonClass()}>
                Plan from a changed inventory
              </Link>
              <NewChangeButton clusterId={id} label="New change" variant="primary" />
            </>
          )
        }
      >
        <span>
          Kubespray {tag}
          {treatAs && `, treated as ${treatAs}`} · inventory revision {revision} ·{' '}
          <Mono>{inventoryPath}</Mono>
        </span>
      </PageHeader>
      {archivedAt && (
        <ArchivedNotice
          clusterId={id}
          archivedAt={archivedAt}
          mayRestore={canRemoveClusters(user, id)}
        />
      )}
      <Tabs label="Cluster" tabs={tabs} />
      {props.children}
    </>
  );
}
