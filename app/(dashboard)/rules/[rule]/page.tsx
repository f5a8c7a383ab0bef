import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { Card, PageHeader } from '@/components/ui/layout';
import { StatusBadge } from '@/components/ui/status';
import { Mono, Prose, Sentences } from '@/components/ui/text';
import { authorise, type RouteProps } from '@/lib/server/pages';
import { isSignedIn } from '@/lib/server/permissions';
import { listRules } from '@/lib/server/reference';

export const metadata = { title: 'Rule' };

export default async function RulePage({ params }: RouteProps<'rule'>): Promise<ReactNode> {
  await authorise(isSignedIn);
  const { rule: id } = await params;
  const rule = listRules().find((each) => each.id === id) ?? notFound();
  const sections = {
    'When it fires': rule.firesWhen,
    'Why it matters': rule.why,
    'What to do': rule.fix,
  };
  return (
    <div className="flex max-w-3xl flex-col gap-4">
      <PageHeader title={<Prose text={rule.title} />} trail={[{ href: '/rules', label: 'Rules' }]}>
        <StatusBadge status={rule.severity} />
        <Mono>{rule.id}</Mono>
      </PageHeader>
      <Card>
        {Object.entries(sections).map(([heading, text]) => (
          <div key={heading}>
            <h2 className="font-semibold">{heading}</h2>
            <p className="leading-6 whitespace-pre-line">
              <Prose text={text} />
            </p>
          </div>
        ))}
        {rule.upstream?.length ? (
          <div>
            <h2 className="mb-1 font-semibold">In Kubespray’s source</h2>
            <Sentences items={rule.upstream.map((path) => `\`${path}\``)} />
          </div>
        ) : null}
      </Card>
    </div>
  );
}
