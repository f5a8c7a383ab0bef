import { useRouter } from 'next/navigation';
import { useState, useTransition } from 'react';
import type { AddedEvidence } from '@/lib/contract/evidence';
import { uploadEvidence } from './upload';

export type Outcome = { name: string | null } & ({ added: AddedEvidence } | { error: Error });

export interface Progress {
  name: string | null;
  sent: number;
  total: number;
}

interface EvidenceBoxState {
  progress: Progress | null;
  /** True until the page shows what was added. */
  busy: boolean;
  outcomes: Outcome[];
  /** Each is stored or refused on its own. Answers whether all were stored. */
  send(outputs: (string | File)[]): Promise<boolean>;
}

export function useEvidenceBox(clusterId: string, onAdded?: () => void): EvidenceBoxState {
  const router = useRouter();
  const [refreshing, startTransition] = useTransition();
  const [progress, setProgress] = useState<Progress | null>(null);
  const [outcomes, setOutcomes] = useState<Outcome[]>([]);

  async function sendOne(output: string | File): Promise<Outcome> {
    const [name, size] =
      typeof output === 'string' ? [null, output.length] : [output.name, output.size];
    const show = (sent: number, total: number): void => setProgress({ name, sent, total });
    show(0, size);
    try {
      return { name, added: await uploadEvidence(clusterId, output, show) };
    } catch (error) {
      return { name, error: error as Error };
    }
  }

  async function send(outputs: (string | File)[]): Promise<boolean> {
    const results: Outcome[] = [];
    setOutcomes([]);
    for (const output of outputs) {
      results.push(await sendOne(output));
      setOutcomes([...results]);
    }
    setProgress(null);
    if (results.some((result) => 'added' in result)) {
      onAdded?.();
      startTransition(() => router.refresh());
    }
    return results.every((result) => 'added' in result);
  }

  return { progress, busy: progress !== null || refreshing, outcomes, send };
}
