'use client';

import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useVersionedForm } from '@/lib/client/use-versioned';
import type { Cluster, ClusterSettings, ReleaseChoice } from '@/lib/contract/clusters';
import { SelectField, TextField } from '../ui/field';
import { Form } from '../ui/form';

const OTHER = 'other';

interface SettingsFieldsProps {
  settings: ClusterSettings;
  releases: ReleaseChoice[];
  onChange(change: Partial<ClusterSettings>): void;
}

export function SettingsFields({ settings, releases, onChange }: SettingsFieldsProps): ReactNode {
  const { name, tag, treatAs, inventoryPath } = settings;
  const options = releases.map((release) => (
    <option key={release.tag} value={release.tag}>
      {release.tag}
      {release.provisional && ' (provisional)'}
    </option>
  ));
  return (
    <>
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        <TextField
          label="Name"
          required
          value={name}
          onValue={(value) => onChange({ name: value })}
        />
        <SelectField
          label="Kubespray tag"
          value={treatAs ? OTHER : tag}
          onValue={(value) =>
            onChange(
              value === OTHER
                ? { tag: `${tag}-fork`, treatAs: tag }
                : { tag: value, treatAs: null },
            )
          }
        >
          {options}
          <option value={OTHER}>A fork or another tag…</option>
        </SelectField>
        {treatAs && (
          <>
            <TextField
              label="Your tag"
              mono
              required
              value={tag}
              onValue={(value) => onChange({ tag: value })}
            />
            <SelectField
              label="Treat it as"
              hint="Each plan asks its reviewer to accept this."
              value={treatAs}
              onValue={(value) => onChange({ treatAs: value })}
            >
              {options}
            </SelectField>
          </>
        )}
      </div>
      <TextField
        label="Inventory path on the controller"
        hint="What follows -i in every command: the hosts file, as seen from the Kubespray checkout."
        mono
        required
        value={inventoryPath}
        onValue={(value) => onChange({ inventoryPath: value })}
      />
    </>
  );
}

export function SettingsForm({
  cluster,
  releases,
}: {
  cluster: Cluster;
  releases: ReleaseChoice[];
}): ReactNode {
  const { id, name, tag, treatAs, inventoryPath } = cluster;
  const { values, edit, save } = useVersionedForm<ClusterSettings>(
    { values: { name, tag, treatAs, inventoryPath }, version: cluster.version },
    (settings, version) => api('PUT', `/clusters/${id}`, { ...settings, version }),
  );
  return (
    <Form action={save} submit="Save" success="Saved.">
      <SettingsFields settings={values} releases={releases} onChange={edit} />
      <p className="text-muted">
        After another tag or path is saved, open plans have to be planned and approved again.
      </p>
    </Form>
  );
}
