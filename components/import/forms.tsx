'use client';

import { useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useAction, type Action } from '@/lib/client/hooks';
import type {
  Cluster,
  ClusterSettings,
  ReleaseChoice,
  RevisionDetail,
} from '@/lib/contract/clusters';
import { SettingsFields } from '../clusters/settings';
import { Button } from '../ui/button';
import { Card } from '../ui/layout';
import { ErrorNotice } from '../ui/notice';
import { likelyPath } from './likely-path';
import { Preview } from './preview';
import { ImportProgress } from './progress';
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
  const { name = '', treatAs = null } = typed;
  const tag = typed.tag ?? releases.find(({ provisional }) => !provisional)?.tag ?? '';
  const state = useImport({ tag, treatAs });
  const inventoryPath =
    typed.inventoryPath ?? likelyPath(name, state.preview?.hostsFile ?? 'inventory.ini');
  const settings = { name, tag, treatAs, inventoryPath };

  const save = useAction(
    () => api<Cluster>('POST', '/clusters', { ...settings, upload: state.upload }),
    ({ id }) => `/clusters/${id}`,
  );
  return (
    <ImportLayout state={state} save={save} label="Create cluster">
      <Card title="Cluster">
        <SettingsFields
          settings={settings}
          releases={releases}
          onChange={(change) => setTyped({ ...typed, ...change })}
        />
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
  const save = useAction(
    () =>
      api<RevisionDetail>('POST', `/clusters/${id}/revisions`, {
        upload: state.upload,
        replaces: revision,
      }),
    ({ number }) => `/clusters/${id}/inventory/${number}`,
  );
  return (
    <ImportLayout state={state} save={save} label={`Save as revision ${revision + 1}`}>
      <p className="text-muted">
        The import replaces every file, <code>group_vars/</code> and <code>host_vars/</code> too.
        Plans made from revision {revision} then have to be planned and approved again.
      </p>
    </ImportLayout>
  );
}
