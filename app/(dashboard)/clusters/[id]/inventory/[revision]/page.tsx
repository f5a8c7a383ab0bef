import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { ComparisonCard } from '@/components/clusters/comparison';
import { FileList } from '@/components/clusters/report';
import { RevisionOrigin } from '@/components/clusters/tables';
import { buttonClass } from '@/components/ui/button';
import { Card, Columns } from '@/components/ui/layout';
import { Facts, Mono } from '@/components/ui/text';
import { Time } from '@/components/ui/time';
import { apiUrl } from '@/lib/client/api';
import { getRevision } from '@/lib/server/clusters/history';
import { orNotFound, type RouteProps } from '@/lib/server/pages';
import { canDownloadInventory, canView } from '@/lib/server/permissions';
import { openCluster } from '../../load';

export default async function RevisionPage(
  props: RouteProps<'id' | 'revision'>,
): Promise<ReactNode> {
  const { user, cluster } = await openCluster(props, canView);
  const revision = await orNotFound(getRevision(user, cluster.id, (await props.params).revision));
  const { number, comparison } = revision;
  const about = (
    <Card title={`Revision ${number}`} aside={number === cluster.revision && 'In force'}>
      <Facts
        stacked
        rows={[
          ['From', <RevisionOrigin key="from" {...revision} />],
          ['By', revision.createdBy.name],
          ['When', <Time key="when" at={revision.createdAt} />],
          ['Checksum', <Mono key="checksum">{revision.checksum}</Mono>],
        ]}
      />
      {canDownloadInventory(user, cluster.id) && (
        <div className="flex flex-col gap-1">
          <a
            href={apiUrl(`/clusters/${cluster.id}/revisions/${number}/files`)}
            download
            className={buttonClass()}
          >
            <Download />
            Download the files
          </a>
          <p className="text-muted text-xs">
            They hold their secrets, so each download is recorded.
          </p>
        </div>
      )}
    </Card>
  );
  return (
    <Columns side={about}>
      {comparison && (
        <ComparisonCard comparison={comparison} title={`Since revision ${number - 1}`} />
      )}
      <Card title="Files">
        <FileList files={revision.files} />
      </Card>
    </Columns>
  );
}
