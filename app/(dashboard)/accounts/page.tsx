import type { ReactNode } from 'react';
import { NewUserForm } from '@/components/accounts/forms';
import { RolePicker } from '@/components/accounts/roles';
import { Card, Columns, PageHeader } from '@/components/ui/layout';
import { NextPage, Table } from '@/components/ui/table';
import { listUsers } from '@/lib/server/accounts/users';
import { authorise, orNotFound, pageQuery, type RouteProps } from '@/lib/server/pages';
import { canManageUsers } from '@/lib/server/permissions';

export const metadata = { title: 'Accounts' };

export default async function AccountsPage(props: RouteProps): Promise<ReactNode> {
  await authorise(canManageUsers);
  const users = await orNotFound(listUsers(await pageQuery(props)));
  return (
    <>
      <PageHeader title="Accounts">
        Nobody can approve a change that they wrote or edited, so a team needs at least two.
      </PageHeader>
      <Columns
        side={
          <Card title="New account">
            <NewUserForm />
          </Card>
        }
      >
        <Card flush>
          <Table
            label="Accounts"
            rows={users.items}
            keyOf={({ id }) => id}
            columns={[
              { title: 'Name', cell: ({ name }) => name },
              { title: 'Email', className: 'wrap-anywhere', cell: ({ email }) => email },
              { title: 'Role', className: 'w-36', cell: (user) => <RolePicker user={user} /> },
            ]}
          />
          <NextPage cursor={users.nextCursor} />
        </Card>
      </Columns>
    </>
  );
}
