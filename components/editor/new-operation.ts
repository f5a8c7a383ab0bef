import { randomKey } from '@/lib/client/format';
import { draftOperationSchema, type DraftOperation } from '@/lib/contract/draft';

export function newOperation(type: DraftOperation['type'], host?: string): DraftOperation {
  return draftOperationSchema.parse({ key: randomKey(), type, ...(host && { host }) });
}
