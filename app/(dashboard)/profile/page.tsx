import type { ReactNode } from 'react';
import { PasswordForm } from '@/components/accounts/forms';
import { RoleList } from '@/components/accounts/standing';
import { NewTokenForm } from '@/components/tokens/forms';
import { TokenList } from '@/components/tokens/list';
import { Card, Columns, PageHeader } from '@/components/ui/layout';
import { getAccount } from '@/lib/server/accounts/directory';
import { listTokens } from '@/lib/server/accounts/tokens';
import { authorise, orNotFound, pageQuery, type RouteProps } from '@/lib/server/pages';
import { canManageOwnAccount } from '@/lib/server/permissions';
import { clusterNames } from '@/lib/server/search';

export const metadata = { title: 'Your account' };

export default async function ProfilePage(props: RouteProps): Promise<ReactNode> {
  const user = await authorise(canManageOwnAccount);
  const account = await getAccount(user.id);
  const tokens = await orNotFound(listTokens(user.id, await pageQuery(props)));
  const side = (
    <>
      <Card title="Your roles">
        <RoleList account={account} />
      </Card>
      <Card title="Password" id="password">
        {account.signsInWith.includes('password') ? (
          <PasswordForm />
        ) : (
          <p>You have none, as you use single sign-on.</p>
        )}
      </Card>
    </>
  );
  return (
    <>
      <PageHeader title={user.name}>{user.email}</PageHeader>
      <Columns side={side}>
        <TokenList tokens={tokens}>
          A token lets a CI job, a cron job or the runner act for you.
        </TokenList>
        <Card title="New token" id="new-token">
          <NewTokenForm clusters={await clusterNames(user)} />
        </Card>
      </Columns>
    </>
  );
}
