// What the editor does at each pause in typing, with an edit that no cache has seen.
import type { DraftCheck } from '@/lib/contract/changes';
import { addressOf, FIRST_FREE_ADDRESS } from './clusters';
import { withDashboard } from './dashboard';
import { median, type Cost, type Result } from './measure';

const EDITS = 31;

const draftWith = (address: string): object => ({
  title: 'Replace cp3',
  operations: [{ key: 'a', type: 'replace', host: 'cp3', with: 'cp4', address }],
});

export function recheck(ansible: Cost): Promise<Result> {
  return withDashboard(async ({ admin }) => {
    const cluster = await admin.addCluster('large', 5_000);
    const { id } = await admin.api('POST', `/clusters/${cluster}/changes`, draftWith(''));
    const samples: number[] = [];
    for (let version = 1; version <= EDITS; version++) {
      const draft = draftWith(addressOf(FIRST_FREE_ADDRESS + version));
      await admin.api('PUT', `/changes/${id}/draft`, { version, draft });
      const started = performance.now();
      const { result } = await admin.api<DraftCheck>('GET', `/changes/${id}/draft/check`);
      samples.push(performance.now() - started);
      if (!result || result.plan.verdict === 'blocked') throw new Error('The draft has no plan.');
    }
    const share = (ansible.seconds * 1000) / median(samples);
    return {
      what: 'Re-check a draft through the API, 5,000 hosts',
      measured: `${Math.round(median(samples))} ms: 1/${share.toFixed(0)} of ansible-inventory`,
      target: 'at most 1/20',
      met: share >= 20,
    };
  });
}
