'use client';

import type { ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useVersionedForm } from '@/lib/client/use-versioned';
import type { ClusterDetail, ClusterSettings, ReleaseChoice } from '@/lib/contract/clusters';
import { SelectField, TextField } from '../ui/field';
import { Form } from '../ui/form';
import { Mono } from '../ui/text';
import { ProfileFields, profileToSave, type ProfileValues } from './profile-fields';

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
        hint="What follows -i in every command: the hosts file, as seen from where you run them."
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
  cluster: ClusterDetail;
  releases: ReleaseChoice[];
}): ReactNode {
  const { id, name, tag, treatAs, inventoryPath, profileInRepository } = cluster;
  const profile = cluster.profile ?? { via: 'checkout' };
  const { values, edit, save } = useVersionedForm<ClusterSettings & ProfileValues>(
    {
      values: { name, tag, treatAs, inventoryPath, profile, extraVarsFiles: [] },
      version: cluster.version,
    },
    ({ profile: typed, extraVarsFiles, ...settings }, version) => {
      const isEdited =
        JSON.stringify(typed) !== JSON.stringify(profile) || extraVarsFiles.length > 0;
      const edited = isEdited && profileToSave({ profile: typed, extraVarsFiles });
      return api('PUT', `/clusters/${id}`, { ...settings, ...edited, version });
    },
  );
  return (
    <Form action={save} submit="Save" success="Saved.">
      <SettingsFields settings={values} releases={releases} onChange={edit} />
      <fieldset
        disabled={profileInRepository}
        className="flex min-w-0 flex-col gap-4 border-t pt-2"
      >
        <legend className="pr-2 font-semibold">Run profile</legend>
        <p className="text-muted">
          {profileInRepository ? (
            <>
              This is the <Mono>quorate.yml</Mono> beside the hosts file. Edit it there, then push
              or import again.
            </>
          ) : (
            'Every command is written this way. Paths count from where you run commands. Viewers read them, so give no password.'
          )}
        </p>
        <ProfileFields {...values} onChange={edit} />
      </fieldset>
      <p className="text-muted">
        After another tag, path or profile is saved, open plans have to be planned and approved
        again.
      </p>
    </Form>
  );
}
