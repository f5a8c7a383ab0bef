import Link from 'next/link';
import type { ReactNode } from 'react';
import { NewAccountForm } from '@/components/accounts/new-account';
import { AccountStatus, RoleList } from '@/components/accounts/standing';
import { Card, Columns, PageHeader } from '@/components/ui/layout';
import { NextPage, Table } from '@/components/ui/table';
import { listAccounts } from '@/lib/server/accounts/directory';
import { authorise, orNotFound, pageQuery, type RouteProps } from '@/lib/server/pages';
import { canManageUsers } from '@/lib/server/permissions';
import { clusterNames } from '@/lib/server/search';

export const metadata = { title: 'Accounts' };

export default async function AccountsPage(props: RouteProps): Promise<ReactNode> {
  const user = await authorise(canManageUsers);
  const accounts = await orNotFound(listAccounts(await pageQuery(props)));
  return (
    <>
      <PageHeader title="Accounts">
        A change is approved by someone other than its author, so a team needs at least two.
      </PageHeader>
      <Columns
        side={
          <Card title="New account" id="new">
            <NewAccountForm clusters={await clusterNames(user)} />
          </Card>
        }
      >
        <Card flush>
          <Table
            label="Accounts"
            rows={accounts.items}
            keyOf={({ id }) => id}
            columns={[
              {
                title: 'Name',
                cell: ({ id, name }) => (
                  <Link href={`/accounts/${id}`} prefetch={false} className="link">
                    {name}
                  </Link>
                ),
              },
              {
                title: 'Email',
                minor: true,
                className: 'wrap-anywhere',
                cell: ({ email }) => email,
              },
              { title: 'Roles', cell: (account) => <RoleList account={account} /> },
              { title: 'Status', cell: (account) => <AccountStatus account={account} /> },
            ]}
          />
          <NextPage cursor={accounts.nextCursor} />
        </Card>
      </Columns>
    </>
  );
}
