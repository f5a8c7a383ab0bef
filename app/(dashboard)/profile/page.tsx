import type { ReactNode } from 'react';
import { PasswordForm } from '@/components/accounts/forms';
import { Card, PageHeader } from '@/components/ui/layout';
import { authorise } from '@/lib/server/pages';
import { canView } from '@/lib/server/permissions';

export const metadata = { title: 'Your account' };

export default async function ProfilePage(): Promise<ReactNode> {
  const { name, email, role } = await authorise(canView);
  return (
    <div className="flex max-w-md flex-col gap-4">
      <PageHeader title={name}>
        {email} · {role}
      </PageHeader>
      <Card title="Password">
        <PasswordForm />
      </Card>
    </div>
  );
}
