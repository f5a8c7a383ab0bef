import type { User } from '@/lib/contract/accounts';
import {
  evidenceTextSchema,
  type AddedEvidence,
  type EvidenceQuery,
} from '@/lib/contract/evidence';
import { rawBody } from '../api/request';
import { addEvidence } from './commands';

/** Plain text is read as it arrives. JSON is held whole. */
const MEGABYTES = { text: 8_192, json: 100 };

/** JSON that is not `{"text": …}` is taken for the output itself, as kubectl prints it. */
function unwrapped(json: string): string {
  try {
    return evidenceTextSchema.parse(JSON.parse(json)).text;
  } catch {
    return json;
  }
}

export async function addPostedEvidence(
  user: User,
  clusterId: string,
  request: Request,
  query: EvidenceQuery,
): Promise<AddedEvidence> {
  if (/^application\/json/i.test(request.headers.get('content-type') ?? '')) {
    const json = await rawBody(request, MEGABYTES.json).text();
    return addEvidence(user, clusterId, unwrapped(json), query);
  }
  const chunks = rawBody(request, MEGABYTES.text).chunks();
  // Leaving a request half read would cut the connection, and the sender would never learn why.
  const keptOpen = { [Symbol.asyncIterator]: () => ({ next: () => chunks.next() }) };
  try {
    return await addEvidence(user, clusterId, keptOpen, query);
  } finally {
    while (!(await chunks.next()).done);
  }
}
