import { FileUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { listed, playbookSchema, profileSchema, type Profile } from '@/lib/core/model';
import { base64Of } from '../import/read-files';
import { Checkbox, SelectField, TextArea, TextField } from '../ui/field';
import { FileButton } from '../ui/file-button';
import { Disclosure } from '../ui/layout';
import { Notice } from '../ui/notice';
import { Mono } from '../ui/text';

export interface ProfileValues {
  /** As typed, with empty fields and lines. */
  profile: Profile;
  extraVarsFiles: { path: string; base64: string }[];
}

interface Props extends ProfileValues {
  onChange(change: Partial<ProfileValues>): void;
}

type KeysOf<Type> = {
  [Key in keyof Profile]-?: NonNullable<Profile[Key]> extends Type ? Key : never;
}[keyof Profile];

const WAYS: Record<Profile['via'], string> = {
  checkout: 'From a checkout',
  collection: 'As a collection',
  container: 'In its container',
  console: 'At each node’s console, with no SSH',
};
const FOR_CONTAINERS = ['image', 'engine', 'mounts'];
const FOR_CONSOLE = ['via', 'extraVars', 'kubespray', 'inventoryPath'];

const filledIn = (lines: string[] = []): string[] =>
  lines.map((line) => line.trim()).filter(Boolean);

function withoutBlanks(value: Profile[keyof Profile]): unknown {
  if (typeof value !== 'object')
    return (typeof value === 'string' ? value.trim() : value) || undefined;
  if (Array.isArray(value)) return filledIn(value).length > 0 ? filledIn(value) : undefined;
  const entries = Object.entries(value).flatMap(([key, path]) =>
    path.trim() ? [[key, path.trim()]] : [],
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function isShown({ via }: Profile, key: string): boolean {
  if (via === 'console') return FOR_CONSOLE.includes(key);
  return via === 'container' || !FOR_CONTAINERS.includes(key);
}

function DroppedFields({ profile }: { profile: Profile }): ReactNode {
  const dropped = Object.entries(profile)
    .filter(([key, value]) => !isShown(profile, key) && withoutBlanks(value) !== undefined)
    .map(([key]) => key);
  if (dropped.length === 0) return null;
  return (
    <Notice tone="warn" title={`This way has no use for ${listed(dropped)}, which saving drops`} />
  );
}

/** Without the fields that are empty or hidden. A bare checkout needs no profile. */
export function profileToSave({
  profile,
  extraVarsFiles,
}: ProfileValues): { profile: object | null } & Pick<ProfileValues, 'extraVarsFiles'> {
  const fields = Object.entries(profile)
    .map(([key, value]) => [key, isShown(profile, key) ? withoutBlanks(value) : undefined])
    .filter(([, value]) => value !== undefined);
  const isBare = fields.length === 1 && profile.via === 'checkout';
  return {
    profile: isBare ? null : Object.fromEntries(fields),
    extraVarsFiles: extraVarsFiles.filter(({ path }) => filledIn(profile.extraVars).includes(path)),
  };
}

function ExtraVarsFiles({ profile, extraVarsFiles, onChange }: Props): ReactNode {
  async function attach(path: string, file: File): Promise<void> {
    const others = extraVarsFiles.filter((one) => one.path !== path);
    onChange({ extraVarsFiles: [...others, { path, base64: await base64Of(file) }] });
  }
  return [...new Set(filledIn(profile.extraVars))].map((path) => (
    <div key={path} className="flex flex-wrap items-center gap-2">
      <FileButton
        icon={FileUp}
        label={`Choose ${path}`}
        onFiles={([file]) => void attach(path, file!)}
      />
      {extraVarsFiles.some((one) => one.path === path) && (
        <span className="text-muted">Chosen</span>
      )}
    </div>
  ));
}

export function ProfileFields(props: Props): ReactNode {
  const { profile, onChange } = props;
  const edit = (change: Partial<Profile>): void => onChange({ profile: { ...profile, ...change } });
  const text = (key: KeysOf<string>, label: string, placeholder: string): ReactNode => (
    <TextField
      {...{ label, placeholder }}
      mono
      value={profile[key] ?? ''}
      onValue={(value) => edit({ [key]: value })}
    />
  );
  const lines = (key: KeysOf<string[]>, label: string, hint: ReactNode): ReactNode => (
    <TextArea
      {...{ label, hint }}
      mono
      rows={2}
      value={profile[key]?.join('\n') ?? ''}
      onValue={(value) => edit({ [key]: value.split('\n') })}
    />
  );
  const flag = (key: KeysOf<boolean>, label: string): ReactNode => (
    <Checkbox
      label={label}
      checked={profile[key] ?? false}
      onChecked={(on) => edit({ [key]: on })}
    />
  );
  const { via, playbooks = {} } = profile;
  const pairs = 'grid grid-cols-1 gap-4 sm:grid-cols-2';
  return (
    <>
      <SelectField
        label="Kubespray runs"
        value={via}
        onValue={(value) => edit({ via: value as Profile['via'] })}
      >
        {profileSchema.shape.via.options.map((way) => (
          <option key={way} value={way}>
            {WAYS[way]}
          </option>
        ))}
      </SelectField>
      <DroppedFields profile={profile} />
      {via === 'container' && (
        <>
          {text('image', 'Image', 'quay.io/kubespray/kubespray:TAG')}
          <div className={pairs}>
            <SelectField
              label="Engine"
              value={profile.engine ?? 'docker'}
              onValue={(value) => edit({ engine: value as Profile['engine'] })}
            >
              {profileSchema.shape.engine.unwrap().options.map((engine) => (
                <option key={engine}>{engine}</option>
              ))}
            </SelectField>
            {lines(
              'mounts',
              'Further mounts',
              <>
                One on each line, as <Mono>./site:/site:ro</Mono>
              </>,
            )}
          </div>
        </>
      )}
      {via !== 'console' && (
        <>
          <div className={pairs}>
            {text('user', 'SSH user', 'deploy')}
            {text('privateKey', 'Path of the private key', '~/.ssh/deploy')}
            {text('bastion', 'Bastion', 'user@host:22')}
            {text('vaultPasswordFile', 'Path of the Vault password file', '/etc/ansible/vault')}
          </div>
          <div className="flex flex-wrap gap-x-6">
            {flag('askVaultPass', 'Ask for the Vault password')}
            {flag('askBecomePass', 'Ask for the sudo password')}
          </div>
          <Disclosure
            summary="Wrapper playbooks and Vault IDs"
            open={Boolean(profile.playbooks || profile.vaultId)}
          >
            <div className={pairs}>
              {playbookSchema.options.map((name) => (
                <TextField
                  key={name}
                  label={`Wrapper of ${name}`}
                  mono
                  value={playbooks[name] ?? ''}
                  onValue={(path) => edit({ playbooks: { ...playbooks, [name]: path } })}
                />
              ))}
            </div>
            {lines(
              'vaultId',
              'Vault IDs',
              <>
                One on each line, as <Mono>prod@/etc/ansible/vault</Mono>
              </>,
            )}
          </Disclosure>
        </>
      )}
      {lines(
        'extraVars',
        'Extra variables files',
        <>
          Each follows <Mono>-e @</Mono>. Choose a new one’s file below; pushes and imports keep it
          up to date.
        </>,
      )}
      <ExtraVarsFiles {...props} />
    </>
  );
}
