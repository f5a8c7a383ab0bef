import { History } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import type { EvidenceUse } from '@/lib/core/model';
import { Notice } from '../ui/notice';
import { DemoRefresh } from './actions';
import { Age } from './age';

const sentenceCase = (label: string): string =>
  /^(etcd|kubeadm|cluster-)/.test(label) ? label : label.charAt(0).toUpperCase() + label.slice(1);

/** Each kind of evidence in use, with its age. */
export function EvidenceAges({ uses }: { uses: EvidenceUse[] }): ReactNode {
  return (
    <dl className="flex flex-col gap-1 text-[13px]">
      {uses.map(({ label, at, complete, stale }) => (
        <div key={label} className="flex justify-between gap-3">
          <dt>
            {sentenceCase(label)}
            {!complete && <span className="text-warn"> (in part)</span>}
          </dt>
          <dd>
            <Age at={at} stale={stale} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

interface StaleNoticeProps {
  title: ReactNode;
  /** Where the collect script is. */
  href?: string;
  /** Whether the reader can refresh made-up evidence; undefined outside the demo. */
  demo?: { canRefresh: boolean };
}

export function StaleNotice({ title, href, demo }: StaleNoticeProps): ReactNode {
  return (
    <Notice tone="warn" icon={History} title={title}>
      {demo ? (
        <>
          <p>
            The demo’s made-up evidence ages like any other. Starting the demo again renews it too.
          </p>
          {demo.canRefresh && <DemoRefresh />}
        </>
      ) : (
        href && (
          <p>
            This page shows how things stood then.{' '}
            <Link href={href} className="link">
              Collect it again
            </Link>
            , by hand or from cron.
          </p>
        )
      )}
    </Notice>
  );
}
