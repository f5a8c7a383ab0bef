'use client';

import { Download, KeyRound } from 'lucide-react';
import { useState, useSyncExternalStore, type ReactNode } from 'react';
import { apiUrl } from '@/lib/client/api';
import { MIRROR_DIGEST } from '@/lib/contract/bundles';
import { Button, buttonClass } from '../ui/button';
import { CodeBlock } from '../ui/code';
import { TextField } from '../ui/field';
import { Card, Disclosure } from '../ui/layout';

const neverChanges = () => (): void => undefined;

/** The two ways to have the plan carried out on the user's own controller. */
export function BundlePanel({ changeId }: { changeId: string }): ReactNode {
  const [withSecrets, setWithSecrets] = useState(false);
  const [typed, setTyped] = useState('');
  const mirror = typed.trim().replace(/^Mirror +/, '');
  const isUsable = mirror === '' || MIRROR_DIGEST.test(mirror);
  const origin = useSyncExternalStore(
    neverChanges,
    () => location.origin,
    () => 'DASHBOARD_URL',
  );
  const command = `quorate run ${origin}/changes/${changeId} \\\n  --kubespray-dir DIR --inventory HOSTS_FILE`;
  const query = String(
    new URLSearchParams({ ...(withSecrets && { secrets: 'include' }), ...(mirror && { mirror }) }),
  );
  const bundle = apiUrl(`/changes/${changeId}/bundle${query && `?${query}`}`);
  return (
    <Card title="Run it from your controller">
      <Disclosure summary="With a connection to this dashboard">
        <p className="text-muted">
          Make a token with the run scope on your profile page, and put it in QUORATE_TOKEN. Add
          --dry-run first.
        </p>
        <CodeBlock caption="On the Ansible controller" text={command} />
      </Disclosure>
      <Disclosure summary="Across an air gap">
        <p className="text-muted">
          The bundle holds the signed plan and a runner. Give the site the public key beforehand, by
          another route: a key that travels with a bundle proves nothing. Afterwards, upload the
          journal on the run page.
        </p>
        <label className="flex items-start gap-2">
          <input
            type="checkbox"
            className="mt-1"
            checked={withSecrets}
            onChange={({ target }) => setWithSecrets(target.checked)}
          />
          Include any new secret that the plan writes into the inventory
        </label>
        <TextField
          label="Mirror digest (optional)"
          hint={
            isUsable
              ? 'The last line of quorate mirror prepare. The signature then covers that mirror too.'
              : 'This is no digest: it is sha256: and 64 hex digits.'
          }
          aria-invalid={!isUsable}
          mono
          value={typed}
          onValue={setTyped}
        />
        <div className="flex flex-wrap gap-2">
          {isUsable ? (
            <a href={bundle} download className={buttonClass()}>
              <Download />
              Download the bundle
            </a>
          ) : (
            <Button icon={Download} disabled>
              Download the bundle
            </Button>
          )}
          <a href={apiUrl('/bundle-key')} download className={buttonClass('quiet')}>
            <KeyRound />
            Public key
          </a>
        </div>
      </Disclosure>
    </Card>
  );
}
