import { changeLabel } from '@/lib/contract/changes';
import type { RecordFormat } from '@/lib/contract/runs';
import { asRunDocument } from '@/lib/core/carry';
import { documentToHtml, documentToMarkdown } from '@/lib/core/render';
import type { FileReply } from '../api/route';
import { PERSON } from '../audit';
import { loadChange } from '../changes/store';
import { db } from '../db/client';
import { allOutputs } from './output';
import { loadRun } from './store';

export async function getRecord(changeId: string, format: RecordFormat): Promise<FileReply> {
  const run = await loadRun(db(), await loadChange(changeId));
  const { number, cluster, revision, author } = run.change;
  const approvals = await db().decision.findMany({
    where: { planRevisionId: run.row.planRevisionId, kind: 'approve' },
    orderBy: { createdAt: 'asc' },
    select: { createdAt: true, user: PERSON },
  });
  const context = {
    changeId: changeLabel(number),
    cluster: cluster.name,
    revision,
    author: author.name,
    approvals: approvals.map(({ user, createdAt }) => ({
      by: user.name,
      at: createdAt.toISOString(),
    })),
  };
  const document = asRunDocument({ ...run, outputs: await allOutputs(run.row.id), context });
  const name = `${context.changeId}-as-run`;
  if (format === 'markdown')
    return { name: `${name}.md`, type: 'text/markdown', content: documentToMarkdown(document) };
  return {
    ...(format === 'html' && { name: `${name}.html` }),
    type: 'text/html',
    content: documentToHtml(document),
  };
}
