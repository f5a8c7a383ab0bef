import type { Draft } from '@/lib/contract/draft';
import { refuseTooManyLines } from '@/lib/core/inventory';

/** Counts a draft's host lists and hosts files before any of them is read. */
export function refuseLargeDraft({ operations, steps }: Draft): void {
  refuseTooManyLines([
    ...operations.flatMap((operation) => ('list' in operation ? [operation.list] : [])),
    ...(steps ?? []).flatMap((step) => (step.type === 'hosts' ? [step.hosts] : [])),
  ]);
}
