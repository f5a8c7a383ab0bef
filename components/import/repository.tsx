import { useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { count } from '@/lib/client/format';
import { useAction } from '@/lib/client/hooks';
import type { ClusterSettings, FoundCluster, ReleaseChoice } from '@/lib/contract/clusters';
import { SettingsFields } from '../clusters/settings';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/field';
import { Card } from '../ui/layout';
import { ErrorNotice, ProblemList } from '../ui/notice';
import { Mono } from '../ui/text';
import { ImportProgress } from './progress';
import { SourcePicker } from './source-picker';
import type { ImportState } from './use-import';

interface RepositoryFormProps {
  state: ImportState;
  clusters: FoundCluster[];
  releases: ReleaseChoice[];
}

type Row = ClusterSettings & { isTaken: boolean };

export function FoundFacts({ found: { tag, via } }: { found: FoundCluster }): ReactNode {
  return (
    <p className="text-muted text-xs">
      {tag ? `The tag ${tag.tag} is from ${tag.from}.` : 'The files name no tag, so check it.'}
      {via && ` Its quorate.yml says via: ${via}.`}
    </p>
  );
}

/** A tag that Quorate does not know is kept, and treated as the newest until someone says otherwise. */
function rowOf(
  { name, inventoryPath, tag, problems }: FoundCluster,
  releases: ReleaseChoice[],
): Row {
  const newest = releases.find(({ provisional }) => !provisional)?.tag ?? '';
  const isKnown = !tag || releases.some((release) => release.tag === tag.tag);
  const isTaken = problems.length === 0;
  return {
    name,
    inventoryPath,
    tag: tag?.tag ?? newest,
    treatAs: isKnown ? null : newest,
    isTaken,
  };
}

export function RepositoryForm({ state, clusters, releases }: RepositoryFormProps): ReactNode {
  const [typed, setTyped] = useState<Record<string, Partial<Row>>>({});
  const rows = clusters.map((found) => ({
    found,
    row: { ...rowOf(found, releases), ...typed[found.hostsFile] },
  }));
  const edit = ({ hostsFile }: FoundCluster, change: Partial<Row>): void =>
    setTyped({ ...typed, [hostsFile]: { ...typed[hostsFile], ...change } });
  const taken = rows.flatMap(({ found: { hostsFile }, row: { isTaken, ...settings } }) =>
    isTaken ? { ...settings, hostsFile } : [],
  );
  const save = useAction(
    () => api('POST', '/repository-imports', { upload: state.upload, clusters: taken }),
    () => '/clusters',
  );
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
      <SourcePicker state={state} />
      <form
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          save.run();
        }}
      >
        <Card title={`${count(clusters.length, 'cluster')} in this repository`} flush>
          <ul className="divide-y">
            {rows.map(({ found, row }) => (
              <li key={found.hostsFile} className="flex flex-col gap-3 p-4">
                <Checkbox
                  label={
                    <>
                      <Mono>{found.hostsFile}</Mono>{' '}
                      <span className="text-muted">{count(found.hostCount, 'host')}</span>
                    </>
                  }
                  checked={row.isTaken}
                  disabled={found.problems.length > 0}
                  onChecked={(isTaken) => edit(found, { isTaken })}
                />
                <ProblemList problems={found.problems} />
                {row.isTaken && (
                  <>
                    <SettingsFields
                      settings={row}
                      releases={releases}
                      onChange={(change) => edit(found, change)}
                    />
                    <FoundFacts found={found} />
                  </>
                )}
              </li>
            ))}
          </ul>
        </Card>
        <ErrorNotice error={save.error} />
        <Button
          type="submit"
          variant="primary"
          className="self-start"
          disabled={taken.length === 0 || state.reading}
          busy={save.busy}
        >
          Import {count(taken.length, 'cluster')}
        </Button>
        {save.busy && <ImportProgress />}
      </form>
    </div>
  );
}
