import { Ban, History, KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Page } from '@/lib/contract/common';
import type { Token } from '@/lib/contract/tokens';
import { Card, Empty } from '../ui/layout';
import { Badge } from '../ui/status';
import { NextPage, Table, type Column } from '../ui/table';
import { Time } from '../ui/time';
import { RevokeButton } from './forms';

function Standing({ token }: { token: Token }): ReactNode {
  if (token.status === 'active') return <RevokeButton token={token} />;
  if (token.status === 'expired') return <Badge word="Expired" tone="neutral" icon={History} />;
  return <Badge word="Revoked" tone="neutral" icon={Ban} />;
}

const COLUMNS: Column<Token>[] = [
  {
    title: 'Token',
    className: 'wrap-anywhere',
    cell: ({ name, scopes, cluster }) => (
      <>
        <span className="block font-medium">{name}</span>
        <span className="text-muted">
          {scopes.join(', ')} on {cluster?.name ?? 'all clusters'}
        </span>
      </>
    ),
  },
  {
    title: 'Last used',
    minor: true,
    cell: ({ lastUsedAt }) => (lastUsedAt ? <Time at={lastUsedAt} /> : 'Never'),
  },
  { title: 'Expires', cell: ({ expiresAt }) => <Time at={expiresAt} /> },
  { title: 'Status', className: 'w-px', cell: (token) => <Standing token={token} /> },
];

/** `children` is said where there are none. */
export function TokenList({
  tokens,
  children,
}: {
  tokens: Page<Token>;
  children: ReactNode;
}): ReactNode {
  return (
    <Card title="API tokens" flush>
      {tokens.items.length === 0 ? (
        <Empty icon={KeyRound} title="No tokens">
          {children}
        </Empty>
      ) : (
        <Table label="API tokens" rows={tokens.items} keyOf={({ id }) => id} columns={COLUMNS} />
      )}
      <NextPage cursor={tokens.nextCursor} />
    </Card>
  );
}
