import { Download } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { apiUrl } from '@/lib/client/api';
import { changeLabel, type ChangeSummary } from '@/lib/contract/changes';
import { shortCommit } from '@/lib/contract/clusters';
import type { RepositoryStatus } from '@/lib/contract/repository';
import { buttonClass } from '../ui/button';
import { Diff } from '../ui/code';
import { Disclosure } from '../ui/layout';
import { Notice } from '../ui/notice';
import { Time } from '../ui/time';

interface Props {
  clusterId: string;
  status: RepositoryStatus;
  open: ChangeSummary[];
  mayDownload: boolean;
}

function Lacking({ clusterId, status: { lacks, commit }, mayDownload }: Props): ReactNode {
  if (!lacks) return null;
  const since = commit
    ? `commit ${shortCommit(commit)}`
    : `revision ${lacks.sinceRevision} was imported`;
  return (
    <Notice
      tone={commit ? 'warn' : 'neutral'}
      title={`Git still lacks the edits made since ${since}`}
    >
      <Disclosure summary={`Commit them, then ${commit ? 'push' : 'import'} again`}>
        <Diff
          caption={
            lacks.masked
              ? 'For reading: parts are hidden'
              : 'For git apply, in the hosts file’s folder'
          }
          patch={lacks.patch}
        />
        {lacks.patch.includes('/.repository/') && (
          <p>
            The download leaves out files from outside the hosts file’s folder. Edit those by hand.
          </p>
        )}
        {mayDownload && (
          <a
            href={apiUrl(`/clusters/${clusterId}/repository/patch`)}
            download
            className={`${buttonClass()} self-start`}
          >
            <Download />
            Download the patch
          </a>
        )}
      </Disclosure>
    </Notice>
  );
}

function Held({ held }: Pick<RepositoryStatus, 'held'>): ReactNode {
  if (!held) return null;
  const { commit, by, at, refusal } = held;
  const push = commit ? `The push of ${shortCommit(commit)}` : 'A push';
  return (
    <Notice
      tone={refusal ? 'warn' : 'info'}
      title={
        refusal
          ? `${push} came during a run, and was not stored`
          : `${push} is held until the run ends`
      }
    >
      <p>
        From {by.name}, <Time at={at} />. {refusal}
      </p>
    </Notice>
  );
}

/** Where the repository and the cluster are not at one. */
export function RepositoryNotices(props: Props): ReactNode {
  const merged = props.open.filter(({ inventoryState }) => inventoryState === 'edited');
  return (
    <>
      {merged.map(({ id, number, title }) => (
        <Notice
          key={id}
          tone="info"
          title={
            <>
              <Link href={`/changes/${id}`} className="link">
                {changeLabel(number)} {title}
              </Link>{' '}
              is merged, and has not run
            </>
          }
        >
          <p>The inventory is ahead of the cluster, so its edit can show here as drift.</p>
        </Notice>
      ))}
      <Held held={props.status.held} />
      <Lacking {...props} />
    </>
  );
}
