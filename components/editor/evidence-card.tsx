import Link from 'next/link';
import type { ReactNode } from 'react';
import { EvidenceBox } from '../evidence/box';
import { EvidenceAges } from '../evidence/freshness';
import { Card } from '../ui/layout';
import type { Editor } from './use-editor';

export function EvidenceCard({
  editor,
  clusterId,
}: {
  editor: Editor;
  clusterId: string;
}): ReactNode {
  const uses = editor.planned?.result?.plan.evidence;
  const script = (
    <Link href={`/clusters/${clusterId}/evidence`} prefetch={false} className="link">
      Collect script
    </Link>
  );
  return (
    <Card id="evidence" title="Evidence" aside={script}>
      <div className="grid grid-cols-1 items-start gap-x-6 gap-y-4 sm:grid-cols-[minmax(0,1fr)_16rem]">
        <EvidenceBox clusterId={clusterId} onAdded={editor.recheck} />
        {uses ? (
          <EvidenceAges uses={uses} />
        ) : (
          <p className="text-muted">None yet, so this plan assumes that the inventory is true.</p>
        )}
      </div>
    </Card>
  );
}
