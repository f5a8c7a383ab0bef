import * as z from 'zod';
import { standingAcknowledgementSchema } from '@/lib/contract/standing';
import { inventoryChecksum } from '@/lib/core/inventory';
import { InputError, type Finding, type Inventory, type Judgement } from '@/lib/core/model';
import { warn } from '../output';
import { Dashboard, parseAddress } from './dashboard';
import { clusterNamed, listClusters } from './find-cluster';

const listSchema = z.object({ items: z.array(standingAcknowledgementSchema) });
const revisionSchema = z.object({ checksum: z.string() });

const textOf = ({ source }: Inventory, path: string): string | undefined =>
  source.files.find((file) => file.path === path)?.text;

/** Makes a note of each finding that a reviewer has acknowledged for every plan of the cluster at `url`. */
export async function withStanding<Judged extends Judgement>(
  judged: Judged,
  url: string,
  start: Inventory,
  end: Inventory,
): Promise<Judged> {
  const { origin, pathname } = parseAddress(url);
  const [, base = '', id] = /^(.*)\/clusters\/([^/]+)/.exec(pathname) ?? [];
  if (!id) throw new InputError({ cause: '--acknowledged takes the address of a cluster’s page' });
  const dashboard = new Dashboard(origin + base, undefined);
  const cluster = clusterNamed(await listClusters(dashboard), id);
  const path = `/clusters/${cluster.id}`;
  const { checksum } = await dashboard.ask(
    'GET',
    `${path}/revisions/${cluster.revision}`,
    revisionSchema,
  );
  // They hold for the dashboard's copy of each file.
  if (checksum !== inventoryChecksum(start.source)) {
    warn([
      `warning: these are not the files of ${cluster.name}, so its acknowledgements do not count.`,
    ]);
    return judged;
  }
  const { items } = await dashboard.ask('GET', `${path}/acknowledgements`, listSchema);
  const findings = judged.findings.map((finding): Finding => {
    const answer = items.find(
      (one) =>
        one.finding === finding.id &&
        one.files.join() === finding.files?.join() &&
        one.files.every((file) => textOf(start, file) === textOf(end, file)),
    );
    if (!answer) return finding;
    return {
      ...finding,
      severity: 'note',
      fix: `None: acknowledged by ${answer.by.name}: ${answer.reason}`,
    };
  });
  const isReady = findings.every(({ severity }) => severity === 'note');
  return { ...judged, findings, verdict: isReady ? 'ready' : judged.verdict };
}
