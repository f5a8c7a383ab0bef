import { FileQuestion } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button';
import { Empty } from '@/components/ui/layout';

export default function NotFound(): ReactNode {
  const action = (
    <Link href="/clusters" className={buttonClass()}>
      Go to the clusters
    </Link>
  );
  return (
    <Empty icon={FileQuestion} title="There is no such page" action={action}>
      The address may be mistyped, or belong to another installation.
    </Empty>
  );
}
