'use client';

import { useState, type ReactNode } from 'react';
import { api, problemsOf } from '@/lib/client/api';
import { readerTimeZone } from '@/lib/client/format';
import { useAction, type Action } from '@/lib/client/hooks';
import type { ChangeDetail } from '@/lib/contract/changes';
import type {
  Cluster,
  ClusterSettings,
  ReleaseChoice,
  RevisionDetail,
} from '@/lib/contract/clusters';
import { SettingsFields } from '../clusters/settings';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/field';
import { Card } from '../ui/layout';
import { ErrorNotice } from '../ui/notice';
import { likelyPath } from './likely-path';
import { Preview } from './preview';
import { ImportProgress } from './progress';
import { FoundFacts, RepositoryForm } from './repository';
import { SourcePicker } from './source-picker';
import { useImport, type ImportState } from './use-import';

interface ImportLayoutProps {
  state: ImportState;
  save: Action<void>;
  label: string;
  children?: ReactNode;
}

function ImportLayout({ state, save, label, children }: ImportLayoutProps): ReactNode {
  const result = state.preview?.result;
  const hasHosts = result && result.report.hosts.length > 0;
  const savable = hasHosts && !result.comparison?.identical && !state.reading && !state.error;
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
      <form
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          save.run();
        }}
      >
        <SourcePicker state={state} />
        {children}
        <ErrorNotice error={save.error} />
        <Button
          type="submit"
          variant="primary"
          className="self-start"
          disabled={!savable}
          busy={save.busy}
        >
          {label}
        </Button>
        {(save.busy || state.reading) && <ImportProgress />}
      </form>
      <Preview state={state} />
    </div>
  );
}

export function NewClusterForm({ releases }: { releases: ReleaseChoice[] }): ReactNode {
  const [typed, setTyped] = useState<Partial<ClusterSettings>>({});
  const [named, setNamed] = useState<string>();
  const { name = '', treatAs = null } = typed;
  const newest = releases.find(({ provisional }) => !provisional)?.tag ?? '';
  const tag = typed.tag ?? named ?? newest;
  const state = useImport({ tag, treatAs });
  const { clusters = [], hostsFile } = state.preview ?? {};
  const found = clusters.find((one) => one.hostsFile === hostsFile);
  const offered = releases.find((release) => release.tag === found?.tag?.tag)?.tag;
  if (offered !== named) setNamed(offered);
  // A cluster's own folder does not say where it lies.
  const known = found?.inventoryPath.includes('/') ? found.inventoryPath : undefined;
  const inventoryPath =
    typed.inventoryPath ?? known ?? likelyPath(name, hostsFile ?? 'inventory.ini');
  const settings = { name, tag, treatAs, inventoryPath };

  const save = useAction(
    () => api<Cluster>('POST', '/clusters', { ...settings, upload: state.upload }),
    ({ id }) => `/clusters/${id}`,
  );
  if (hostsFile === null && clusters.length > 0 && !state.error)
    return <RepositoryForm {...{ state, clusters, releases }} />;
  return (
    <ImportLayout state={state} save={save} label="Create cluster">
      <Card title="Cluster">
        <SettingsFields
          settings={settings}
          releases={releases}
          onChange={(change) => setTyped({ ...typed, ...change })}
        />
        {found && <FoundFacts found={found} />}
      </Card>
    </ImportLayout>
  );
}

export function ReimportForm({
  cluster: { id, tag, treatAs, revision },
}: {
  cluster: Cluster;
}): ReactNode {
  const state = useImport({ tag, treatAs, cluster: id });
  // It holds only for the files that were refused.
  const [forced, setForced] = useState<number>();
  const force = forced === state.source.serial;
  const save = useAction(
    () =>
      api<RevisionDetail>('POST', `/clusters/${id}/revisions`, {
        upload: state.upload,
        replaces: revision,
        force,
      }),
    ({ number }) => `/clusters/${id}/inventory/${number}`,
  );
  return (
    <ImportLayout state={state} save={save} label={`Save as revision ${revision + 1}`}>
      <p className="text-muted">
        The import replaces every file, <code>group_vars/</code> and <code>host_vars/</code> too.
        Open plans then have to be planned and approved again, unless it changes only comments or
        makes their own edit.
      </p>
      {(force || problemsOf(save.error).some(({ code }) => code === 'diff')) && (
        <Checkbox
          label="Store these files all the same"
          checked={force}
          onChecked={(on) => setForced(on ? state.source.serial : undefined)}
        />
      )}
    </ImportLayout>
  );
}

/** Starts a change, or with `changeId` gives a draft its files again. */
export function TargetForm({
  cluster: { id, tag, treatAs },
  changeId,
}: {
  cluster: Cluster;
  changeId?: string;
}): ReactNode {
  const state = useImport({ tag, treatAs, cluster: id, asTarget: true });
  const { upload } = state;
  const save = useAction(
    () =>
      changeId
        ? api<ChangeDetail>('PUT', `/changes/${encodeURIComponent(changeId)}/target`, { upload })
        : api<ChangeDetail>('POST', `/clusters/${id}/target-changes`, {
            upload,
            timeZone: readerTimeZone(),
          }),
    (change) => `/changes/${change.id}`,
  );
  return (
    <ImportLayout state={state} save={save} label="Plan the way there">
      <p className="text-muted">
        Give the inventory as it should be afterwards. Quorate works out who joins, leaves or is
        replaced, and ends in your own bytes. A hosts file alone keeps the other files as they are.
      </p>
    </ImportLayout>
  );
}
