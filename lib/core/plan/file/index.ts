import * as z from 'zod';
import { InputError, planSchema, type Plan } from '../../model';
import { canonicalJson, digestOf } from './digest';
import { inferMeaning } from './infer-meaning';

/**
 * A reader for each format that has been released. Within a format, fields may only be added, and
 * only as optional; anything else needs a new version, and a reader here that upgrades the old one.
 */
const READERS = new Map<number, z.ZodType<Plan>>([[1, planSchema]]);

const envelopeSchema = z.looseObject({ formatVersion: z.number(), digest: z.string() });

export function sealPlan(plan: Omit<Plan, 'digest'>): Plan {
  const { formatVersion, ...rest } = plan;
  return { formatVersion, digest: digestOf(plan), ...rest };
}

const stored = new WeakMap<Plan, Plan>();

/** Without what its reader inferred, so that it matches its digest. */
export const asStored = (plan: Plan): Plan => stored.get(plan) ?? plan;

/** The plan's canonical text, as it is stored. */
export function writePlan(plan: Plan): string {
  return canonicalJson(asStored(plan));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError({ cause: 'The plan is not valid JSON. It may have been cut short.' });
  }
}

/** Reads a stored plan, however it is indented, and refuses one that was changed after sealing. */
export function readPlan(text: string): Plan {
  const json = parseJson(text);
  const envelope = envelopeSchema.safeParse(json);
  if (!envelope.success) {
    throw new InputError({
      cause: 'This is not a Quorate plan: it has no formatVersion and digest.',
    });
  }
  const { formatVersion, digest } = envelope.data;
  const reader = READERS.get(formatVersion);
  if (!reader) {
    throw new InputError({
      cause: `The plan has format ${formatVersion}, which needs a newer Quorate.`,
    });
  }
  if (digestOf(json as object) !== digest) {
    throw new InputError({
      cause: 'The plan does not match its digest: it was changed after it was made.',
    });
  }
  const plan = reader.safeParse(json);
  if (!plan.success)
    throw new InputError({ cause: `The plan is malformed: ${z.prettifyError(plan.error)}` });
  const meant = inferMeaning(plan.data);
  stored.set(meant, plan.data);
  return meant;
}
