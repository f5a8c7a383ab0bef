import { Ban, Mail } from 'lucide-react';
import type { ReactNode } from 'react';
import { capitalised } from '@/lib/client/format';
import type { Account, PasswordLink } from '@/lib/contract/accounts';
import { ShownOnce } from '../ui/shown-once';
import { Badge } from '../ui/status';
import { Time } from '../ui/time';

export function AccountStatus({ account }: { account: Account }): ReactNode {
  const { status, linkExpiresAt } = account;
  if (status === 'active') return <Badge word="Active" tone="good" />;
  if (status === 'deactivated') return <Badge word="Deactivated" tone="neutral" icon={Ban} />;
  const usable = linkExpiresAt && new Date(linkExpiresAt) > new Date();
  return usable ? (
    <Badge word="Invited" tone="info" icon={Mail} />
  ) : (
    <Badge word="Link expired" tone="warn" />
  );
}

export function RoleList({ account: { role, grants } }: { account: Account }): ReactNode {
  if (!role && grants.length === 0) return <span className="text-muted">No role</span>;
  const held = [...(role ? [{ role, clusterId: '', clusterName: 'all clusters' }] : []), ...grants];
  return (
    <ul>
      {held.map(({ role, clusterId, clusterName }) => (
        <li key={clusterId}>
          {capitalised(role)} <span className="text-muted">on {clusterName}</span>
        </li>
      ))}
    </ul>
  );
}

export function LinkToPassOn({ link }: { link: PasswordLink }): ReactNode {
  return (
    <ShownOnce
      title={`Send this link to ${link.account.email}`}
      caption="Sets a password"
      secret={link.url}
    >
      It works once, until <Time at={link.expiresAt} />.
    </ShownOnce>
  );
}
