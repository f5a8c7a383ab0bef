import Link from 'next/link';
import type { ReactNode } from 'react';
import { AccountActions, RolesForm } from '@/components/accounts/manage';
import { AccountStatus } from '@/components/accounts/standing';
import { TokenList } from '@/components/tokens/list';
import { buttonClass } from '@/components/ui/button';
import { Card, Columns, PageHeader } from '@/components/ui/layout';
import type { Account } from '@/lib/contract/accounts';
import { getAccount } from '@/lib/server/accounts/directory';
import { listTokens } from '@/lib/server/accounts/tokens';
import { authorise, idParam, orNotFound, pageQuery, type RouteProps } from '@/lib/server/pages';
import { canManageUsers } from '@/lib/server/permissions';
import { clusterNames } from '@/lib/server/search';

export const metadata = { title: 'Account' };

const WAYS = { password: 'a password', oidc: 'single sign-on' };

function howTheySignIn({ status, signsInWith }: Account): string {
  if (status === 'deactivated') return 'Cannot sign in.';
  if (status === 'invited') return 'Has not used their link yet.';
  return `Signs in with ${signsInWith.map((way) => WAYS[way]).join(' or ')}.`;
}

export default async function AccountPage(props: RouteProps<'id'>): Promise<ReactNode> {
  const user = await authorise(canManageUsers);
  const account = await orNotFound(getAccount(await idParam(props)));
  const tokens = await orNotFound(listTokens(account.id, await pageQuery(props)));
  return (
    <>
      <PageHeader
        title={account.name}
        trail={[{ href: '/accounts', label: 'Accounts' }]}
        actions={
          <Link href={`/audit?actor=${account.id}`} className={buttonClass()}>
            What they did
          </Link>
        }
      >
        {account.email}
        <AccountStatus account={account} />
      </PageHeader>
      <Columns
        side={
          <Card title="Signing in">
            <p>{howTheySignIn(account)}</p>
            {account.id === user.id ? (
              <Link href="/profile#password" className="link">
                Change your password
              </Link>
            ) : (
              <AccountActions account={account} />
            )}
          </Card>
        }
      >
        <Card title="Roles">
          <div className="max-w-md">
            <RolesForm account={account} clusters={await clusterNames(user)} />
          </div>
        </Card>
        <TokenList tokens={tokens}>People make their own, on their profile.</TokenList>
      </Columns>
    </>
  );
}
